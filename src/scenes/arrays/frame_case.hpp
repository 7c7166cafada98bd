#pragma once

#include "scenes/scene.hpp"

namespace warpglass {

// For benchmarks: 64 tiles, each with a new 256x256 array at every step.
SceneInfo tiles_case();

}  // namespace warpglass
