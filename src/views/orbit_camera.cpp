#include "views/orbit_camera.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace warpglass {
namespace {

// In picture heights, so that a drag does the same on any display.
glm::vec2 drag(const Pointer& pointer) {
    return pointer.motion / static_cast<float>(pointer.picture.height);
}

glm::vec3 to_world(const OrbitCamera& camera, glm::vec3 direction) {
    return glm::transpose(glm::mat3(camera.view())) * direction;
}

}  // namespace

void OrbitCamera::orbit(const Pointer& pointer) {
    constexpr float radians_per_height = 3.5F;
    constexpr float short_of_the_pole = 1.55F;
    const glm::vec2 turn = drag(pointer) * radians_per_height;
    yaw -= turn.x;
    pitch = std::clamp(pitch + turn.y, -short_of_the_pole, short_of_the_pole);
}

void OrbitCamera::pan(const Pointer& pointer) {
    const glm::vec2 shift = drag(pointer) * (2 * distance * std::tan(field_of_view / 2));
    target += to_world(*this, {-shift.x, shift.y, 0});
}

void OrbitCamera::zoom(const Pointer& pointer, float nearest, float farthest) {
    distance = std::clamp(distance * std::pow(0.88F, pointer.scroll), nearest, farthest);
}

glm::vec3 OrbitCamera::eye() const {
    const float level = std::cos(pitch);
    return target + distance * glm::vec3(level * std::sin(yaw), std::sin(pitch), level * std::cos(yaw));
}

glm::mat4 OrbitCamera::view() const {
    return glm::lookAt(eye(), target, {0, 1, 0});
}

glm::mat4 OrbitCamera::projection(Size picture, float near_plane, float far_plane) const {
    return glm::perspective(field_of_view, aspect(picture), near_plane, far_plane);
}

glm::vec3 OrbitCamera::ray(const Pointer& pointer) const {
    const glm::vec2 slope = pointer.device_coordinates() * std::tan(field_of_view / 2);
    return glm::normalize(to_world(*this, {slope.x * aspect(pointer.picture), slope.y, -1}));
}

}  // namespace warpglass
