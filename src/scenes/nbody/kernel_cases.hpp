#pragma once

#include <vector>

#include "scenes/kernel_case.hpp"

namespace warpglass::nbody {

// As many as in the float case, unless the card is so slow in double that a step would be long.
std::size_t bodies_in_double_case(const DeviceInfo& card);

std::vector<KernelCase> kernel_cases(Device device);

}  // namespace warpglass::nbody
