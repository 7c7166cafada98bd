#pragma once

#include "scenes/parameter.hpp"

namespace warpglass::volume {

std::vector<Parameter> parameters();

}  // namespace warpglass::volume
