#pragma once

#include <vector>

#include "state/parameter.hpp"

namespace warpglass::life {

std::vector<Parameter> parameters();

}  // namespace warpglass::life
