#include "scenes/ocean/camera.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "core/bounds.hpp"
#include "views/camera/orbit_camera.hpp"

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

std::vector<Parameter> flight_parameters() {
    std::vector<Parameter> parameters = space_camera_parameters();
    parameters.front().help =
        "auto and fit are the first view, and x, y and z look along an axis. Numbers are HEADING,PITCH "
        "in degrees, then the height, then the place X,Y,Z to be above.";
    return parameters;
}

void FlightController::exchange_state(StateArchive& archive) {
    const std::vector<double> before = pose_numbers();
    archive.value("camera", camera_);
    archive.require(camera_.is_sound(), "camera", "a place or an angle is out of range");
    if (pose_numbers() != before) release_pose();
}

void FlightController::rotate(const Pointer& pointer) {
    const glm::vec2 drag = pointer.motion / static_cast<float>(pointer.picture.height);
    circle(-2 * drag.x);
    camera_.pitch = std::clamp(camera_.pitch + 2 * drag.y, min_pitch, max_pitch);
}

void FlightController::pan(const Pointer& pointer) {
    const glm::vec2 drag = pointer.motion / static_cast<float>(pointer.picture.height);
    const glm::vec2 step = direction(camera_.heading) * drag.y - direction(camera_.heading + two_pi / 4) * drag.x;
    camera_.place = glm::clamp(camera_.place + step * (30 + 4 * camera_.clearance), -max_travel, max_travel);
}

void FlightController::zoom(const Pointer& pointer) {
    camera_.clearance = std::clamp(camera_.clearance * std::pow(0.85F, pointer.scroll), min_clearance, max_clearance);
}

void FlightController::circle(float radians) {
    camera_.heading = std::remainder(camera_.heading + radians, two_pi);
}

// As for an orbit, a positive pitch looks down.
void FlightController::place(const CameraPose& pose) {
    camera_ = {};
    if (pose.kind == CameraPose::Kind::along_x) camera_.pitch = 0;
    if (pose.kind == CameraPose::Kind::along_y) camera_ = {.clearance = 60, .pitch = min_pitch};
    if (pose.kind == CameraPose::Kind::along_z) camera_ = {.heading = two_pi / 4, .pitch = 0};
    if (pose.numbers.empty()) return;
    const auto number = [&](std::size_t index, double low, double high) {
        return static_cast<float>(std::clamp(pose.numbers.at(index), low, high));
    };
    circle(glm::radians(number(0, -1e6, 1e6)));
    camera_.pitch = std::clamp(-glm::radians(number(1, -90, 90)), min_pitch, max_pitch);
    if (pose.numbers.size() >= 3) camera_.clearance = number(2, min_clearance, max_clearance);
    if (pose.numbers.size() == 6)
        camera_.place = {number(3, -max_travel, max_travel), number(5, -max_travel, max_travel)};
}

std::vector<double> FlightController::pose_numbers() const {
    std::vector<double> numbers{glm::degrees(camera_.heading), -glm::degrees(camera_.pitch), camera_.clearance};
    if (camera_.place != glm::vec2(0)) numbers.insert(numbers.end(), {camera_.place.x, 0, camera_.place.y});
    for (double& number : numbers) number = std::round(100 * number) / 100;
    return numbers;
}

bool Camera::is_sound() const {
    return are_bounded({place.x, place.y}, max_travel) && is_within(clearance, min_clearance, max_clearance) &&
           are_bounded({heading}, two_pi) && is_within(pitch, min_pitch, max_pitch);
}

SeaView Camera::view(Size picture, float significant_height) const {
    const glm::vec2 level = direction(heading);
    const glm::vec3 forward{level.x * std::cos(pitch), std::sin(pitch), level.y * std::cos(pitch)};
    const glm::vec3 right{-level.y, 0, level.x};
    const float opened = OrbitCamera{.field_of_view = field_of_view}.opened_for(picture).field_of_view;
    return {.eye = {place.x, clearance + ordinary_crest * significant_height, place.y},
            .axes = {right, glm::cross(right, forward), forward},
            .extent = glm::vec2(aspect(picture), 1) * std::tan(opened / 2)};
}

Fan Camera::fan(Size picture, float significant_height, Size vertices) const {
    const SeaView seen = view(picture, significant_height);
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
