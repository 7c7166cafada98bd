// Counter-based random numbers: a function of seed and index alone, so every thread and back end agrees.
#pragma once

#include "warpglass/compute/types.hpp"

namespace warpglass {

// The SplitMix64 finaliser.
WARPGLASS_HD constexpr std::uint64_t mix_bits(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
    return bits ^ (bits >> 31);
}

WARPGLASS_HD constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
    return mix_bits(mix_bits(seed) + (index + 1) * 0x9e3779b97f4a7c15ULL);
}

// In [0, 1).
WARPGLASS_HD constexpr float random_unit(std::uint64_t seed, std::uint64_t index) {
    return static_cast<float>(random_bits(seed, index) >> 40) * 0x1p-24F;
}

}  // namespace warpglass
