#pragma once

#include "state/parameter.hpp"

namespace warpglass::volume {

std::vector<Parameter> parameters();

}  // namespace warpglass::volume
