#pragma once

#include "scenes/kernel_case.hpp"

namespace warpglass::points {

std::vector<KernelCase> kernel_cases(Device device);

}  // namespace warpglass::points
