#include "scenes/ocean/camera.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "core/bounds.hpp"

namespace warpglass::ocean {
namespace {

constexpr float field_of_view = 0.72F;   // radians, vertical
constexpr float ordinary_crest = 0.25F;  // in significant heights
constexpr float max_travel = 4000;       // farther out, a float is too coarse for the smallest ripples
constexpr float min_clearance = 0.5F, max_clearance = 400;
constexpr float min_pitch = -1.5F, max_pitch = 1.2F;

glm::vec2 direction(float heading) {
    return {std::cos(heading), std::sin(heading)};
}

}  // namespace

void Camera::steer(const Pointer& pointer) {
    const glm::vec2 drag = pointer.motion / static_cast<float>(pointer.picture.height);
    clearance = std::clamp(clearance * std::pow(0.85F, pointer.scroll), min_clearance, max_clearance);
    if (pointer.right || pointer.middle || (pointer.left && pointer.shift)) {
        const glm::vec2 step = direction(heading) * drag.y - direction(heading + two_pi / 4) * drag.x;
        place = glm::clamp(place + step * (30 + 4 * clearance), -max_travel, max_travel);
    } else if (pointer.left) {
        heading = std::remainder(heading - 2 * drag.x, two_pi);
        pitch = std::clamp(pitch + 2 * drag.y, min_pitch, max_pitch);
    }
}

bool Camera::is_sound() const {
    return are_bounded({place.x, place.y}, max_travel) && is_within(clearance, min_clearance, max_clearance) &&
           are_bounded({heading}, two_pi) && is_within(pitch, min_pitch, max_pitch);
}

View Camera::view(Size picture, float significant_height) const {
    const glm::vec2 level = direction(heading);
    const glm::vec3 forward{level.x * std::cos(pitch), std::sin(pitch), level.y * std::cos(pitch)};
    const glm::vec3 right{-level.y, 0, level.x};
    const float aspect = static_cast<float>(picture.width) / static_cast<float>(picture.height);
    return {.eye = {place.x, clearance + ordinary_crest * significant_height, place.y},
            .axes = {right, glm::cross(right, forward), forward},
            .extent = glm::vec2(aspect, 1) * std::tan(field_of_view / 2)};
}

Fan Camera::fan(Size picture, float significant_height, Size vertices) const {
    const View seen = view(picture, significant_height);
    // The picture's lower edge comes nearest, and spans the widest angle of all that looks down.
    const float ahead = std::min(std::cos(pitch) + seen.extent.y * std::sin(pitch), 1.0F);
    const float down = std::max(seen.extent.y * std::cos(pitch) - std::sin(pitch), 0.1F);
    Fan fan{.vertices = vertices,
            .centre = {place.x, place.y},
            .heading = heading,
            .half_angle = two_pi / 2,
            .first_radius = 0,
            .scale = 2 * seen.eye.y + significant_height,
            .eye = {seen.eye.x, seen.eye.y, seen.eye.z},
            .freeboard = 0.4F + 0.3F * significant_height};
    if (ahead < 0.1F) return fan;

    // A wedge will do. Its tip lies behind the camera, which leaves room for its edges to be shifted inwards.
    const glm::vec2 tip = place - direction(heading) * (0.5F + 2.2F * significant_height);
    fan.centre = {tip.x, tip.y};
    fan.half_angle = std::atan2(seen.extent.x, ahead);
    fan.first_radius = significant_height + std::max(seen.eye.y - significant_height, 0.0F) * ahead / down;
    return fan;
}

}  // namespace warpglass::ocean
