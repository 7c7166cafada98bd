#pragma once

#include <vector>

#include "kernels/ocean/spectrum.hpp"
#include "scenes/ocean/sky.hpp"
#include "state/settings.hpp"

namespace warpglass::ocean {

std::vector<Parameter> parameters();

SeaState sea_state_of(const Settings& settings);
Weather weather_of(const Settings& settings);

}  // namespace warpglass::ocean
