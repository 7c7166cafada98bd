#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>

#include "kernels/ocean/surface.hpp"
#include "state/state_archive.hpp"
#include "views/camera/camera_controller.hpp"

namespace warpglass::ocean {

// What a camera sees in one picture.
struct SeaView {
    glm::vec3 eye;     // before any wave lifts it
    glm::mat3 axes;    // right, up and forward
    glm::vec2 extent;  // the tangents of half the field of view
};

// Flies freely above the waves. Plain data, so a StateArchive takes it whole.
struct Camera {
    glm::vec2 place{};
    float clearance = 1.5F;  // above an ordinary crest
    float heading = 0;       // radians from +x towards +z
    float pitch = -0.1F;     // radians above the horizon

    // False for values that steering cannot lead to.
    bool is_sound() const;

    SeaView view(Size picture, float significant_height) const;
    // Covers all the water that can come into view.
    Fan fan(Size picture, float significant_height, Size vertices) const;
};

// `camera` and `turn`, as they apply to flight.
std::vector<Parameter> flight_parameters();

class FlightController final : public CameraController {
public:
    const Camera& camera() const { return camera_; }
    void exchange_state(StateArchive& archive);

private:
    void rotate(const Pointer& pointer) override;
    void pan(const Pointer& pointer) override;
    void zoom(const Pointer& pointer) override;
    void circle(float radians) override;
    void place(const CameraPose& pose) override;
    std::vector<double> pose_numbers() const override;

    Camera camera_;
};

}  // namespace warpglass::ocean
