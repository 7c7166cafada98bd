#include "views/camera/orbit_camera.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace warpglass {

OrbitCamera OrbitCamera::opened_for(Size picture) const {
    OrbitCamera opened = *this;
    if (aspect(picture) < min_aspect)
        opened.field_of_view = 2 * std::atan(std::tan(field_of_view / 2) * min_aspect / aspect(picture));
    return opened;
}

float OrbitCamera::pixel_size(Size picture) const {
    return 2 * distance * std::tan(opened_for(picture).field_of_view / 2) / static_cast<float>(picture.height);
}

glm::vec3 OrbitCamera::eye() const {
    const float level = std::cos(pitch);
    return target + distance * glm::vec3(level * std::sin(yaw), std::sin(pitch), level * std::cos(yaw));
}

glm::mat4 OrbitCamera::view() const {
    return glm::lookAt(eye(), target, {0, 1, 0});
}

glm::mat4 OrbitCamera::projection(Size picture, float near_plane, float far_plane) const {
    return glm::perspective(opened_for(picture).field_of_view, aspect(picture), near_plane, far_plane);
}

glm::vec3 OrbitCamera::ray(const Pointer& pointer) const {
    const glm::vec2 slope = pointer.device_coordinates() * std::tan(opened_for(pointer.picture).field_of_view / 2);
    return glm::normalize(glm::transpose(glm::mat3(view())) *
                          glm::vec3(slope.x * aspect(pointer.picture), slope.y, -1));
}

}  // namespace warpglass
