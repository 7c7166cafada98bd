#pragma once

#include <vector>

#include "state/parameter.hpp"

namespace warpglass::depth {

std::vector<Parameter> parameters();

}  // namespace warpglass::depth
