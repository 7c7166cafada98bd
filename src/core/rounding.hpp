#pragma once

#include "warpglass/compute/types.hpp"

namespace warpglass {

// To the nearest whole number, for a value that is not negative. lround() would be a call on the CPU.
template <class Integer>
WARPGLASS_HD Integer rounded(float value) {
    return static_cast<Integer>(value + 0.5F);  // NOLINT(bugprone-incorrect-roundings)
}

}  // namespace warpglass
