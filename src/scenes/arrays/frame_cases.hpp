#pragma once

#include <vector>

#include "scenes/scene.hpp"

namespace warpglass {

// For benchmarks: tiles with legends, whose arrays are all new in each frame.
std::vector<SceneInfo> tile_cases();

}  // namespace warpglass
