#include "scenes/life/camera.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "core/bounds.hpp"

namespace warpglass::life {
namespace {

glm::dvec2 extent_of(Size size) {
    return {size.width, size.height};
}

}  // namespace

double Camera::fitting_zoom(Size universe, Size picture) {
    const glm::dvec2 ratio = extent_of(picture) / extent_of(universe);
    return std::clamp(std::min(ratio.x, ratio.y), min_zoom, max_zoom);
}

bool Camera::is_sound() const {
    return is_within(centre.x, -reach, reach) && is_within(centre.y, -reach, reach) &&
           is_within(zoom, min_zoom, max_zoom);
}

void Camera::look_at(Box box, Size picture) {
    static constexpr int min_room = 48;
    const auto with_room = [](int side) { return side + std::max(side / 8, min_room); };
    centre = glm::dvec2(box.corner.x, box.corner.y) + extent_of(box.size) / 2.0;
    zoom = fitting_zoom({with_room(box.size.width), with_room(box.size.height)}, picture);
    // Every cell gets the same number of pixels.
    if (zoom > 1) zoom = std::floor(zoom);
}

// Whole pixels, or no cell's edge would fall between two.
glm::dvec2 Camera::offset(Size picture) const {
    return glm::round(centre * zoom - extent_of(picture) / 2.0);
}

int2 Camera::cell_at(glm::vec2 position, Size picture) const {
    const glm::ivec2 cell = glm::clamp(glm::floor((offset(picture) + glm::dvec2(position)) / zoom), -1e8, 1e8);
    return {cell.x, cell.y};
}

Rect Camera::area_of(Box box, Size picture) const {
    const auto position = [&](int x, int y) { return glm::vec2(glm::dvec2(x, y) * zoom - offset(picture)); };
    return Rect::between(position(box.corner.x, box.corner.y), position(box.right(), box.bottom()));
}

Framing Camera::frame(Size picture) const {
    int shift = 0;
    while (std::ldexp(zoom, shift) < 1) ++shift;
    const double pixels_per_tile = std::ldexp(zoom, shift);

    const glm::dvec2 origin = offset(picture) / pixels_per_tile;
    const glm::dvec2 extent = extent_of(picture) / pixels_per_tile;
    const glm::dvec2 first = glm::floor(origin);
    const glm::ivec2 count = glm::min(glm::ceil(extent) + 2.0, extent_of(picture) + 1.0);
    return {{shift, {static_cast<int>(first.x), static_cast<int>(first.y)}, {count.x, count.y}},
            {origin - first, extent}};
}

}  // namespace warpglass::life
