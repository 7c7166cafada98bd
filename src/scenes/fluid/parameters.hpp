#pragma once

#include <vector>

#include "state/parameter.hpp"

namespace warpglass::fluid {

std::vector<Parameter> parameters();

}  // namespace warpglass::fluid
