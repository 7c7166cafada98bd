#pragma once

#include <vector>

#include "kernels/nvrtc/compiler.hpp"
#include "state/parameter.hpp"

namespace warpglass::live {

// Reads each PARAMETER(type, name, default, min, max, "help") outside comments. Throws CodeError.
std::vector<Parameter> declared_parameters(const nvrtc::SourceFile& source);

}  // namespace warpglass::live
