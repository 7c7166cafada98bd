#pragma once

#include <vector>

#include "scenes/kernel_case.hpp"

namespace warpglass::life {

std::vector<KernelCase> kernel_cases(Device device);

}  // namespace warpglass::life
