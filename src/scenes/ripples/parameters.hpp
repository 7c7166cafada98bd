#pragma once

#include <vector>

#include "state/parameter.hpp"

namespace warpglass::ripples {

std::vector<Parameter> parameters();

}  // namespace warpglass::ripples
