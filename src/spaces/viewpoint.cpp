#include "spaces/viewpoint.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/matrix.hpp>

namespace warpglass {

glm::dvec2 Viewpoint::data_at(glm::dvec2 position) const {
    const glm::dvec2 from_middle = position - glm::dvec2(viewport.centre());
    return {placement.origin[0] + from_middle.x / placement.scale[0],
            placement.origin[1] - from_middle.y / placement.scale[1]};
}

glm::dvec2 Viewpoint::position_of(glm::dvec2 data) const {
    return glm::dvec2(viewport.centre()) + glm::dvec2((data.x - placement.origin[0]) * placement.scale[0],
                                                      (placement.origin[1] - data.y) * placement.scale[1]);
}

std::optional<glm::vec2> Viewpoint::projected(glm::dvec3 data) const {
    const auto placed = [&](int axis) {
        return static_cast<float>((data[axis] - placement.origin[axis]) * placement.scale[axis]);
    };
    const points::Projection projection = to_pixels();
    const Vec3 at = projection.place({placed(0), placed(1), placed(2)});
    return at.z > projection.min_depth ? std::optional(glm::vec2(at.x, at.y)) : std::nullopt;
}

glm::dvec3 Viewpoint::unplaced(glm::vec3 placed) const {
    const auto own = [&](int axis) { return placement.origin[axis] + placed[axis] / placement.scale[axis]; };
    return {own(0), own(1), own(2)};
}

glm::mat4 Viewpoint::view() const {
    return orbit ? orbit->view() * to_world() : glm::mat4(1);
}

glm::mat4 Viewpoint::projection() const {
    if (orbit) return orbit->projection(picture, orbit->distance / 100, orbit->distance + 100);
    const glm::vec2 centre = viewport.centre();
    constexpr float depth = 1000;
    return glm::ortho(-centre.x, static_cast<float>(picture.width) - centre.x,
                      centre.y - static_cast<float>(picture.height), centre.y, -depth, depth);
}

points::Projection Viewpoint::to_pixels(const glm::mat4& placed_from_own) const {
    const glm::mat4 rows = glm::transpose(projection() * view() * placed_from_own);
    const auto plain = [](glm::vec4 row) { return Vec4{{row.x, row.y, row.z}, row.w}; };
    const float distance = orbit ? orbit->distance : 1, middle = rows[3].w;
    return {.across = plain((rows[3] + rows[0]) * (static_cast<float>(picture.width) / 2)),
            .down = plain((rows[3] - rows[1]) * (static_cast<float>(picture.height) / 2)),
            .depth = plain(rows[3]),
            .viewport = {viewport.left, viewport.top, viewport.right, viewport.bottom},
            .min_depth = distance / 100,
            .usual_depths = {middle - 1, middle + 1}};
}

Ray Viewpoint::ray() const {
    const auto placed = [from_world = glm::transpose(glm::mat3(to_world()))](glm::vec3 world) {
        const glm::vec3 turned = from_world * world;
        return Vec3{turned.x, turned.y, turned.z};
    };
    return {placed(orbit.value().eye()), placed(orbit.value().ray({.position = pointer.value(), .picture = picture}))};
}

float Viewpoint::focal_length() const {
    return orbit ? orbit->distance / orbit->pixel_size(picture) : 1;
}

}  // namespace warpglass
