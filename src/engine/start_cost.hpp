#pragma once

#include "engine/engine.hpp"

namespace warpglass {

StartCost start_cost(const SceneSetup& setup, Device device);

// "about 40 s and 1.4 GiB of memory" for a start that the user should hear of first; otherwise empty.
std::string describe_large_start(const SceneSetup& setup, Device device);

}  // namespace warpglass
