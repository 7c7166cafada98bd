#pragma once

#include "core/vec3.hpp"

namespace warpglass {

// To the nearest whole number, for a value that is not negative. lround() would be a call on the CPU.
template <class Integer>
WARPGLASS_HD Integer rounded(float value) {
    return static_cast<Integer>(value + 0.5F);  // NOLINT(bugprone-incorrect-roundings)
}

// From 0 to 255, rounded and clamped.
WARPGLASS_HD unsigned char to_byte(float value) {
    return static_cast<unsigned char>(clamp(value + 0.5F, 0.0F, 255.0F));
}

}  // namespace warpglass
