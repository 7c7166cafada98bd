#pragma once

#include <vector>

#include "state/parameter.hpp"

namespace warpglass::nbody {

std::vector<Parameter> parameters();

}  // namespace warpglass::nbody
