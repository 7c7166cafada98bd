#pragma once

#include "scenes/scene.hpp"

namespace warpglass::nbody {

// The direct solver's rates on an H200.
inline constexpr double hopper_float_pairs_per_second = 3e12;
inline constexpr double hopper_double_pairs_per_second = 1.3e12;

StartCost start_cost(const Settings& settings, const Document* document, Device device);

}  // namespace warpglass::nbody
