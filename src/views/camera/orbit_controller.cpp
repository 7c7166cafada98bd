#include "views/camera/orbit_controller.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "core/bounds.hpp"
#include "core/input_error.hpp"

namespace warpglass {
namespace {

constexpr float half_turn = std::numbers::pi_v<float>;
constexpr float max_pitch = 1.57F;  // At the pole itself, up would be undefined.

// In picture heights, so that a drag does the same on any display.
glm::vec2 drag_in_heights(const Pointer& pointer) {
    return pointer.motion / static_cast<float>(pointer.picture.height);
}

}  // namespace

glm::mat4 upright(UpAxis up) {
    return up == UpAxis::y ? glm::mat4(1) : glm::mat4{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}};
}

OrbitCamera camera_on_ball(float radius) {
    constexpr float field_of_view = 0.52F;
    return {
        .distance = radius / std::sin(field_of_view / 2), .yaw = 0.5F, .pitch = 0.4F, .field_of_view = field_of_view};
}

void OrbitController::set_home(const OrbitCamera& home, UpAxis up) {
    if (home.field_of_view != home_.field_of_view) camera_.field_of_view = home.field_of_view;
    home_ = home;
    up_ = up;
    if (const std::optional<CameraPose>& pose = held_pose()) place(*pose);
}

void OrbitController::exchange_state(StateArchive& archive, const std::string& key) {
    OrbitCamera saved = camera_;
    archive.value(key, saved);
    if (archive.is_loading()) restore(saved);
}

// Kernels turn a camera's rays into indices. The margins admit a camera that was saved under other limits.
void OrbitController::restore(const OrbitCamera& saved) {
    const double reach = 1e3 * std::max(limits_.reach, limits_.max_distance);
    const bool is_sound = are_bounded({saved.target.x, saved.target.y, saved.target.z}, reach) &&
                          is_within(saved.distance, limits_.min_distance / 1e3, reach) && std::isfinite(saved.yaw) &&
                          are_bounded({saved.pitch}, max_pitch) && is_within(saved.field_of_view, 0.01, 3);
    if (!is_sound) throw InputError("the saved camera is damaged: a place or an angle is out of range");
    const std::vector<double> before = pose_numbers();
    camera_ = saved;
    if (pose_numbers() != before) release_pose();
}

void OrbitController::rotate(const Pointer& pointer) {
    constexpr float radians_per_height = 3.5F;
    const glm::vec2 turn = drag_in_heights(pointer) * radians_per_height;
    camera_.yaw -= turn.x;
    camera_.pitch += turn.y;
    keep_within_limits();
}

void OrbitController::pan(const Pointer& pointer) {
    const float height = 2 * camera_.distance * std::tan(camera_.opened_for(pointer.picture).field_of_view / 2);
    const glm::vec2 shift = drag_in_heights(pointer) * height;
    camera_.target += glm::transpose(glm::mat3(camera_.view())) * glm::vec3(-shift.x, shift.y, 0);
    keep_within_limits();
}

void OrbitController::zoom(const Pointer& pointer) {
    camera_.distance *= std::pow(0.88F, pointer.scroll);
    keep_within_limits();
}

void OrbitController::circle(float radians) {
    camera_.yaw = std::remainder(camera_.yaw + radians, 2 * half_turn);
}

void OrbitController::place(const CameraPose& pose) {
    using enum CameraPose::Kind;
    const OrbitCamera before = std::exchange(camera_, home_);
    const std::vector<double>& given = pose.numbers;
    if (pose.kind == automatic) return;
    if (pose.kind == fit) {
        camera_.yaw = before.yaw;
        camera_.pitch = before.pitch;
    } else if (pose.kind != numbers) {
        look_along(static_cast<int>(pose.kind) - static_cast<int>(along_x));
    } else {
        const auto number = [&](std::size_t index) {
            const double own = index < 2
                                   ? given.at(index)
                                   : (given.at(index) - (index > 2 ? origin_[static_cast<int>(index) - 3] : 0)) / unit_;
            return static_cast<float>(std::clamp(own, -1e30, 1e30));
        };
        camera_.yaw = glm::radians(std::remainder(number(0), 360.0F));
        camera_.pitch = glm::radians(number(1));
        if (given.size() >= 3) camera_.distance = number(2);
        if (given.size() == 6) camera_.target = glm::mat3(upright(up_)) * glm::vec3(number(3), number(4), number(5));
    }
    keep_within_limits();
}

// From the side on which the first of the other two axes points to the right.
void OrbitController::look_along(int axis) {
    const bool is_up = axis == (up_ == UpAxis::y ? 1 : 2);
    camera_.yaw = axis == 0 ? half_turn / 2 : 0;
    camera_.pitch = is_up ? max_pitch : 0;
}

std::vector<double> OrbitController::pose_numbers() const {
    std::vector<double> numbers = all_pose_numbers();
    if (camera_.target == home_.target) numbers.resize(3);
    return numbers;
}

std::vector<double> OrbitController::all_pose_numbers() const {
    const auto degrees = [](float radians) {
        return std::round(100.0 * glm::degrees(std::remainder(radians, 2 * half_turn))) / 100;
    };
    // A thousandth of the distance is about a pixel.
    const double grain = std::pow(10, std::floor(std::log10(camera_.distance * unit_)) - 3);
    const auto length = [grain](double value) { return std::round(value / grain) * grain; };
    const glm::dvec3 target = origin_ + unit_ * glm::dvec3(glm::transpose(glm::mat3(upright(up_))) * camera_.target);
    return {degrees(camera_.yaw), degrees(camera_.pitch), length(camera_.distance * unit_),
            length(target.x),     length(target.y),       length(target.z)};
}

void OrbitController::keep_within_limits() {
    camera_.pitch = std::clamp(camera_.pitch, limits_.min_pitch, max_pitch);
    camera_.distance = std::clamp(camera_.distance, limits_.min_distance, limits_.max_distance);
    camera_.target = glm::clamp(camera_.target, -limits_.reach, limits_.reach);
    camera_.target.y = std::max(camera_.target.y, limits_.min_height);
}

}  // namespace warpglass
