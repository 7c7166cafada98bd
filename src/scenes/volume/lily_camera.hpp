#pragma once

#include "views/camera/orbit_camera.hpp"

namespace warpglass::volume {

inline OrbitCamera camera_on_the_lily() {
    return {.target = {0, -0.38F, 0}, .distance = 1.56F, .pitch = 0.58F, .field_of_view = 0.52F};
}

}  // namespace warpglass::volume
