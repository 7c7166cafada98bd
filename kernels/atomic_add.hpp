#pragma once

#include <type_traits>

#include "warpglass/compute/types.hpp"

namespace warpglass {

// For totals that many threads add to. They are integers, so the order cannot change the result.
// Returns the total before.
template <class T>
WARPGLASS_HD T atomic_add(T* total, T amount) {
    static_assert(std::is_unsigned_v<T>);
#ifdef __CUDA_ARCH__
    return atomicAdd(reinterpret_cast<std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>*>(total),
                     amount);
#else
    return __atomic_fetch_add(total, amount, __ATOMIC_RELAXED);
#endif
}

}  // namespace warpglass
