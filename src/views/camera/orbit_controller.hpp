#pragma once

#include "state/state_archive.hpp"
#include "views/camera/camera_controller.hpp"
#include "views/camera/orbit_camera.hpp"

namespace warpglass {

struct OrbitLimits {
    float min_distance = 0.01F;
    float max_distance = 100;
    float min_pitch = -1.57F;
    float reach = 100;          // of the target from the origin, along each axis
    float min_height = -reach;  // of the target, for a subject that stands on a floor
};

// The data's axis that points up on the screen. The camera's own space always has y up.
enum class UpAxis { y, z };

namespace keys {
inline constexpr Key<UpAxis> up{"up"};
inline constexpr Key<std::optional<double>> field_of_view{"fov"};
}  // namespace keys

// From the data's axes to the camera's.
glm::mat4 upright(UpAxis up);

class OrbitController final : public CameraController {
public:
    // `auto` goes back to the home camera. So does `fit`, but for its angles.
    OrbitController(const OrbitCamera& home, OrbitLimits limits, UpAxis up = UpAxis::y)
        : camera_(home), home_(home), limits_(limits), up_(up) {}

    const OrbitCamera& camera() const { return camera_; }
    UpAxis up() const { return up_; }
    void set_limits(const OrbitLimits& limits) { limits_ = limits; }
    // The numbers of `camera` are in these units: the place that the origin stands for, and the length that 1 does.
    void set_units(glm::dvec3 origin, double unit) {
        origin_ = origin;
        unit_ = unit;
    }
    // The camera goes along, unless the user has moved it.
    void set_home(const OrbitCamera& home, UpAxis up);

    // One block, which holds the OrbitCamera as it is.
    void exchange_state(StateArchive& archive, const std::string& key = "camera");

private:
    void rotate(const Pointer& pointer) override;
    void pan(const Pointer& pointer) override;
    void zoom(const Pointer& pointer) override;
    void circle(float radians) override;
    void place(const CameraPose& pose) override;
    std::vector<double> pose_numbers() const override;
    std::vector<double> all_pose_numbers() const override;
    // Throws InputError if it would not give a finite view.
    void restore(const OrbitCamera& saved);
    void look_along(int axis);
    void keep_within_limits();

    OrbitCamera camera_;
    OrbitCamera home_;
    OrbitLimits limits_;
    UpAxis up_;
    glm::dvec3 origin_{};
    double unit_ = 1;
};

// Looks at a ball around the origin from above and to one side, and just shows all of it.
OrbitCamera camera_on_ball(float radius);

}  // namespace warpglass
