#pragma once

#include "scenes/scene.hpp"

namespace warpglass::volume {

// A new float array in each frame, drawn with the view's defaults.
std::span<const SceneInfo> frame_cases(Device device);

}  // namespace warpglass::volume
