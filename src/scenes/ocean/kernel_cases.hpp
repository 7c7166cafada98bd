#pragma once

#include <vector>

#include "scenes/kernel_case.hpp"

namespace warpglass::ocean {

std::vector<KernelCase> kernel_cases(Device device);

}  // namespace warpglass::ocean
