#pragma once

#include <vector>

#include "scenes/parameter.hpp"

namespace warpglass::fluid {

std::vector<Parameter> parameters();

}  // namespace warpglass::fluid
