#pragma once

#include <vector>

#include "scenes/parameter.hpp"

namespace warpglass::nbody {

std::vector<Parameter> parameters();

}  // namespace warpglass::nbody
