#pragma once

#include <vector>

#include "scenes/parameter.hpp"

namespace warpglass::life {

std::vector<Parameter> parameters();

}  // namespace warpglass::life
