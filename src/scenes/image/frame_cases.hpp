#pragma once

#include "scenes/scene.hpp"

namespace warpglass::image {

// A field that is new in every frame, with its range and its colour bar.
std::span<const SceneInfo> frame_cases(Device device);

}  // namespace warpglass::image
