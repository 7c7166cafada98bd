// 16-bit floats for pixels. Unlike cuda_fp16.h, these exist without a CUDA Toolkit.
#pragma once

#include <cstring>

#include "types.hpp"

namespace warpglass {

struct Half {
    std::uint16_t bits;
};
struct alignas(4) Half2 {
    Half x, y;
};
struct alignas(8) Half4 {
    Half x, y, z, w;
};

// Rounds to nearest, ties to even.
WARPGLASS_HD Half to_half(float value) {
#ifdef __CUDA_ARCH__
    Half result;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(result.bits) : "f"(value));
    return result;
#else
    std::uint32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    const std::uint32_t sign = (bits >> 16) & 0x8000U;
    const std::uint32_t magnitude = bits & 0x7fffffffU;
    std::uint32_t half = 0;
    if (magnitude >= 0x47800000U) {  // 65536 or more
        half = magnitude > 0x7f800000U ? 0x7e00U : 0x7c00U;
    } else if (magnitude < 0x38800000U) {  // subnormal: after adding 0.5 the last bit is worth 2^-24
        const float aligned = (sign != 0 ? -value : value) + 0.5F;
        std::memcpy(&half, &aligned, sizeof half);
        half -= 0x3f000000U;
    } else {
        half = (magnitude - 0x38000000U + 0xfffU + ((magnitude >> 13) & 1U)) >> 13;
    }
    return {static_cast<std::uint16_t>(sign | half)};
#endif
}

WARPGLASS_HD Half4 to_half(float4 value) {
    return {to_half(value.x), to_half(value.y), to_half(value.z), to_half(value.w)};
}

}  // namespace warpglass
