// From a flat space to the kernels that paint rows and columns of samples.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "kernels/field/painter.hpp"
#include "spaces/viewpoint.hpp"

namespace warpglass {

// For one field of this size, or for a grid of them.
inline field::SampleMap sample_map(const Viewpoint& viewpoint, Size size, const SampleCoordinates& coordinates = {},
                                   int cells = 1) {
    const SampleArea below = viewpoint.samples.value_or(SampleArea::of_indices(size)), area = coordinates.over(below);
    const bool is_grid = cells > 1, rises = area.starts_at_bottom && !is_grid;
    const SampleArea& edges = is_grid ? below : area;
    const int columns = is_grid ? viewpoint.columns : 1;
    const glm::dvec2 first(edges.left, rises ? edges.bottom : edges.top),
        last(edges.right, rises ? edges.top : edges.bottom);
    const glm::dvec2 spacing =
        (last - first) / (glm::dvec2(size.width, size.height) * glm::dvec2(columns, divide_up(cells, columns)));
    const glm::vec2 corner = (viewpoint.data_at({0, 0}) - first) / spacing;
    const glm::vec2 pixel =
        1.0F / glm::vec2(glm::dvec2(viewpoint.placement.scale[0], -viewpoint.placement.scale[1]) * spacing);
    const glm::ivec4 viewport(viewpoint.viewport.left, viewpoint.viewport.top, viewpoint.viewport.right,
                              viewpoint.viewport.bottom);
    const float cell_pixels = std::min(static_cast<float>(size.width) / std::abs(pixel.x),
                                       static_cast<float>(size.height) / std::abs(pixel.y));
    return {size,
            {viewport.x, viewport.y, viewport.z, viewport.w},
            {corner.x, corner.y},
            {pixel.x, pixel.y},
            cells,
            columns,
            cell_pixels < 4 ? 0 : std::clamp(std::round(cell_pixels / 32), 1.0F, std::round(viewpoint.em / 5)),
            is_grid && area.starts_at_bottom};
}

// The level of a pyramid that suits it. The finer axis decides, so that neither is blurred.
inline float detail_of(const field::SampleMap& map) {
    return std::log2(std::min(std::abs(map.pixel.x), std::abs(map.pixel.y)));
}

struct PointedSample {
    int cell, column, row;
};

// The middle of the pointer's pixel decides, as it does for the colour.
inline std::optional<PointedSample> pointed_sample(const Viewpoint& viewpoint, const field::SampleMap& map) {
    if (!viewpoint.pointer) return std::nullopt;
    const field::SampleMap::Place place =
        map(std::floor(viewpoint.pointer->x) + 0.5F, std::floor(viewpoint.pointer->y) + 0.5F);
    if (place.cell < 0) return std::nullopt;
    return PointedSample{place.cell, static_cast<int>(place.x), static_cast<int>(place.y)};
}

}  // namespace warpglass
