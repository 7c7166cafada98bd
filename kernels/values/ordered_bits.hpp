// Numbers as unsigned integers in the same order, so that atomics can find the least and the greatest.
#pragma once

#include <type_traits>

#include "core/element_type.hpp"

namespace warpglass {

// No number, not even minus infinity, gives 0, which can therefore stand for none.
WARPGLASS_HD std::uint64_t ordered_bits(double value) {
    const auto bits = bits_as<std::uint64_t>(value);
    return bits >> 63 != 0 ? ~bits : bits | std::uint64_t{1} << 63;
}

WARPGLASS_HD double from_ordered_bits(std::uint64_t bits) {
    return bits_as<double>(bits >> 63 != 0 ? bits & ~(std::uint64_t{1} << 63) : ~bits);
}

WARPGLASS_HD std::uint32_t ordered_bits(float value) {
    const auto bits = bits_as<std::uint32_t>(value);
    return bits >> 31 != 0 ? ~bits : bits | 1U << 31;
}

WARPGLASS_HD float from_ordered_bits(std::uint32_t bits) {
    return bits_as<float>(bits >> 31 != 0 ? bits & ~(1U << 31) : ~bits);
}

template <class T>
WARPGLASS_HD void atomic_max(T* greatest, T candidate) {
    static_assert(std::is_unsigned_v<T>);
#ifdef __CUDA_ARCH__
    atomicMax(reinterpret_cast<std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>*>(greatest), candidate);
#else
    T seen = __atomic_load_n(greatest, __ATOMIC_RELAXED);
    while (seen < candidate &&
           !__atomic_compare_exchange_n(greatest, &seen, candidate, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
}

}  // namespace warpglass
