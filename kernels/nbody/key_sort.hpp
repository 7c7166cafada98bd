#pragma once

#include "kernels/nbody/hilbert.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::nbody {

// A stable radix sort on CUDA.
class KeySort {
public:
    KeySort(const Stream& stream, std::uint32_t bodies);

    // The result is in either the given arrays or the sort's own.
    KeyedOrder run(KeyedOrder unsorted);

private:
    // With no space, only says how much it needs.
    KeyedOrder run_in(KeyedOrder unsorted, void* space, std::size_t& bytes);

    const Stream& stream_;
    Array<std::uint64_t> keys_;
    Array<std::uint32_t> order_;
    Array<std::byte> space_;
};

}  // namespace warpglass::nbody
