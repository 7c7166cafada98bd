#pragma once

#include "bench/case.hpp"
#include "warpglass/interop/interop.hpp"

namespace warpglass::bench {

// Copy bandwidth, and where they exist the bus and the CUDA-GL round trip.
std::vector<Case> limit_cases(Interop& interop);

}  // namespace warpglass::bench
