#pragma once

#include <optional>

#include "state/parameter_report.hpp"
#include "state/settings.hpp"
#include "views/pointer.hpp"

namespace warpglass {

namespace keys {
inline constexpr Key<std::string> camera{"camera"};
inline constexpr Key<float> turn{"turn"};
}  // namespace keys

// What a scene or view does with the left button, such as drawing or stirring, and with Shift and that button.
struct Tools {
    bool has_primary = false;
    bool has_alternate = false;
};

enum class Drag { none, rotate, pan, primary_tool, alternate_tool };

// The bindings, which are the same everywhere. The left button uses the primary tool, or else rotates; with Shift it
// uses the alternate tool, or else pans. Ctrl+left and the middle button always rotate, and the right one always pans.
Drag drag_of(const Pointer& pointer, Tools tools);

// What the text of the `camera` parameter asks for.
struct CameraPose {
    enum class Kind { automatic, fit, along_x, along_y, along_z, numbers };

    Kind kind = Kind::automatic;
    std::vector<double> numbers{};
};

// `camera` and `turn`, for a camera in space.
std::vector<Parameter> space_camera_parameters(float initial_turn = 0);
// `camera`, for one that looks down on a plane.
std::vector<Parameter> plane_camera_parameters();

// Moves a camera by the pointer and by its parameters. A subclass says what each move means for its camera.
class CameraController {
public:
    virtual ~CameraController() = default;

    // Returns true if the camera has moved. A drag that belongs to a tool is left alone.
    bool steer(const Pointer& pointer, Tools tools = {});
    // Acts on `camera` only when its text has changed, since the mouse moves on from there. Returns true if it did.
    bool update(const Settings& settings);
    // Circles by `turn`. A frame stands for a sixtieth of a second.
    void advance(int steps, int steps_per_frame = 1);
    bool is_turning() const { return turn_ != 0; }
    // Gives the pose as numbers once the camera has left the one that was set.
    void report(ParameterReport& report) const;

protected:
    virtual void rotate(const Pointer& pointer) { pan(pointer); }
    virtual void pan(const Pointer& pointer) = 0;
    virtual void zoom(const Pointer& pointer) = 0;
    virtual void circle(float /*radians*/) {}
    // Numbers that do not suit this kind of camera are clamped or passed over.
    virtual void place(const CameraPose& pose) = 0;
    virtual std::vector<double> pose_numbers() const = 0;
    // With those that may be left out.
    virtual std::vector<double> all_pose_numbers() const { return pose_numbers(); }

    // The pose that was set, unless the camera has moved since. It is placed again when the subject changes.
    const std::optional<CameraPose>& held_pose() const { return held_pose_; }
    void release_pose() { held_pose_.reset(); }

private:
    std::string setting_ = "auto";
    std::optional<CameraPose> held_pose_ = CameraPose{};
    float turn_ = 0;
};

}  // namespace warpglass
