#include "views/camera/camera_controller.hpp"

#include <algorithm>
#include <numbers>

#include "core/input_error.hpp"
#include "core/text.hpp"
#include "state/parameter_lists.hpp"

namespace warpglass {
namespace {

// In the order of CameraPose::Kind.
constexpr std::array<std::string_view, 5> pose_names{"auto", "fit", "x", "y", "z"};
constexpr int pose_digits = 12;

std::optional<CameraPose> parse_pose(const std::string& text) {
    if (const auto* name = std::ranges::find(pose_names, lower_case(text)); name != pose_names.end())
        return CameraPose{static_cast<CameraPose::Kind>(name - pose_names.begin())};
    const auto numbers = parse_number_list(text);
    return numbers ? std::optional(CameraPose{CameraPose::Kind::numbers, *numbers}) : std::nullopt;
}

std::string checked_space_pose(const std::string& text) {
    const std::optional<CameraPose> pose = parse_pose(text);
    if (const std::size_t count = pose ? pose->numbers.size() : 1; count == 0 || count == 2 || count == 3 || count == 6)
        return lower_case(text);
    throw InputError("camera cannot be '" + text + "': it must be auto, fit, x, y, z or YAW,PITCH[,DISTANCE[,X,Y,Z]]");
}

std::string checked_plane_pose(const std::string& text) {
    const std::optional<CameraPose> pose = parse_pose(text);
    if (pose && (pose->kind <= CameraPose::Kind::fit || pose->numbers.size() == 2)) return lower_case(text);
    throw InputError("camera cannot be '" + text + "': it must be auto, fit, or two numbers with a comma between");
}

}  // namespace

Drag drag_of(const Pointer& pointer, Tools tools) {
    if (pointer.right) return Drag::pan;
    if (pointer.middle || (pointer.left && pointer.control)) return Drag::rotate;
    if (!pointer.left) return Drag::none;
    if (pointer.shift) return tools.has_alternate ? Drag::alternate_tool : Drag::pan;
    return tools.has_primary ? Drag::primary_tool : Drag::rotate;
}

std::vector<Parameter> space_camera_parameters(float initial_turn) {
    return {{.key = keys::camera,
             .label = "Camera",
             .kind = Parameter::Kind::pose,
             .initial = "auto",
             .choices = {{"auto"}, {"fit"}, {"x"}, {"y"}, {"z"}},
             .normalise = checked_space_pose,
             .section = Parameter::Section::camera,
             .help = "auto is the first view, fit frames the subject, and x, y and z look along an axis. Numbers are "
                     "YAW,PITCH in degrees, then the distance, then the place X,Y,Z to look at."},
            {.key = keys::turn,
             .label = "Turn",
             .initial = to_text(static_cast<double>(initial_turn)),
             .min = -90,
             .max = 90,
             .unit = "deg/s",
             .section = Parameter::Section::camera,
             .help = "How fast the camera circles."}};
}

std::vector<Parameter> plane_camera_parameters() {
    return {{.key = keys::camera,
             .label = "Camera",
             .kind = Parameter::Kind::pose,
             .initial = "auto",
             .choices = {{"auto"}, {"fit"}},
             .normalise = checked_plane_pose,
             .section = Parameter::Section::camera,
             .help = "auto is the first view, and fit shows everything. Numbers are the place X,Y in the middle."}};
}

bool CameraController::steer(const Pointer& pointer, Tools tools) {
    const Drag drag = pointer.motion == glm::vec2(0) ? Drag::none : drag_of(pointer, tools);
    if (drag == Drag::rotate) rotate(pointer);
    if (drag == Drag::pan) pan(pointer);
    if (pointer.scroll != 0) zoom(pointer);
    const bool has_moved = drag == Drag::rotate || drag == Drag::pan || pointer.scroll != 0;
    if (has_moved) release_pose();
    return has_moved;
}

bool CameraController::update(const Settings& settings) {
    // A user's kernel may have taken either name for a parameter of its own.
    const auto has = [&](const char* key) {
        return settings.has(key) && settings.parameter(key).section == Parameter::Section::camera;
    };
    turn_ = has(keys::turn.name) ? settings[keys::turn] : 0;
    if (!has(keys::camera.name)) return false;
    if (std::exchange(setting_, settings[keys::camera]) == settings[keys::camera]) return false;
    held_pose_ = parse_pose(setting_).value();
    place(*held_pose_);
    return true;
}

void CameraController::advance(int steps, int steps_per_frame) {
    if (turn_ == 0 || steps == 0) return;
    for (int step = 0; step < steps; ++step)
        circle(turn_ * std::numbers::pi_v<float> / 180 / 60 / static_cast<float>(steps_per_frame));
    release_pose();
}

void CameraController::report(ParameterReport& report) const {
    report.pose = all_pose_numbers();
    if (!held_pose_) report.value(keys::camera, number_list_text(pose_numbers(), pose_digits));
}

}  // namespace warpglass
