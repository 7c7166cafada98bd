#pragma once

#include "kernels/nbody/simulation.hpp"
#include "scenes/nbody/body_file.hpp"
#include "views/camera/orbit_camera.hpp"

namespace warpglass::nbody {

Gravity gravity_of(const Settings& settings, const Units& units);

// How the bodies of a preset or a file are shown.
struct Staging {
    OrbitCamera camera;
    int steps_per_frame = 1;
    float pull_back = 0;  // how much further the camera comes to stand, as a share of its distance
    float nearest = 0.5F;
    glm::vec3 drift{};  // the camera's velocity
};

struct Start {
    Model model;
    Staging staging;
    const BodyFile* file = nullptr;
    Units units{};
    double g = 1;
};

Start start_of(const SceneContext& context, const Settings& settings, Progress& progress);

}  // namespace warpglass::nbody
