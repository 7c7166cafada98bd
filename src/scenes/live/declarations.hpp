#pragma once

#include <vector>

#include "kernels/live/compiler.hpp"
#include "state/parameter.hpp"

namespace warpglass::live {

// Reads each PARAMETER(type, name, default, min, max, "help") outside comments. Throws CodeError.
std::vector<Parameter> declared_parameters(const SourceFile& source);

}  // namespace warpglass::live
