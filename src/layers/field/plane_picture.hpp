// From a flat space to the kernel that paints rows and columns of samples, which lie at their indices.
#pragma once

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "kernels/field/painter.hpp"
#include "spaces/viewpoint.hpp"

namespace warpglass {

// It has no shading yet.
inline field::FlatPicture plane_picture(const Viewpoint& viewpoint, Size samples) {
    const glm::vec2 corner = viewpoint.data_at({0, 0}) + 0.5;
    const auto [left, top, right, bottom] = viewpoint.viewport;
    const double* scale = viewpoint.placement.scale;
    field::FlatPicture picture;
    picture.size = samples;
    picture.viewport = {static_cast<int>(left), static_cast<int>(top), static_cast<int>(right),
                        static_cast<int>(bottom)};
    picture.corner = {corner.x, corner.y};
    picture.pixel = {1 / static_cast<float>(scale[0]), -1 / static_cast<float>(scale[1])};
    return picture;
}

// The level of a pyramid that suits it. The finer axis decides, so that neither is blurred.
inline float detail_of(const field::FlatPicture& picture) {
    return std::log2(std::min(std::abs(picture.pixel.x), std::abs(picture.pixel.y)));
}

// The column and row under the pointer. The middle of its pixel decides, as it does for the colour.
inline std::optional<int2> pointed_sample(const Viewpoint& viewpoint, Size samples) {
    if (!viewpoint.pointer) return std::nullopt;
    const glm::dvec2 place = viewpoint.data_at(glm::floor(*viewpoint.pointer) + 0.5F) + 0.5;
    if (place.x < 0 || place.y < 0 || place.x >= samples.width || place.y >= samples.height) return std::nullopt;
    return int2{static_cast<int>(place.x), static_cast<int>(place.y)};
}

}  // namespace warpglass
