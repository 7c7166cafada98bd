#pragma once

#include <vector>

#include "scenes/parameter.hpp"

namespace warpglass::depth {

std::vector<Parameter> parameters();

}  // namespace warpglass::depth
