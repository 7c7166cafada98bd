#pragma once

#include <vector>

#include "scenes/parameter.hpp"

namespace warpglass::ripples {

std::vector<Parameter> parameters();

}  // namespace warpglass::ripples
