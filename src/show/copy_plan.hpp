#pragma once

#include <functional>

#include "show/cuda_driver.hpp"
#include "show/request.hpp"

namespace warpglass::client {

// How to copy an array into a slot. Elements keep their order in memory, and the slot's strides undo it, so an array
// that is transposed, reversed or repeated is still one run of bytes.
struct CopyPlan {
    // The array has elements. A GPU is slow at short runs, so for one the plan also copies small gaps between them.
    CopyPlan(const warpglass_array& array, bool is_for_gpu);

    // The highest byte that it reads.
    const std::byte* last_byte() const;
    std::size_t runs() const { return bytes / run_bytes; }
    void copy_on_host(std::byte* slot) const;
    // The same as the driver's own strided copies. A kernel would not do: loading one waits for the card.
    void for_each_box(cuda::Address slot, const std::function<void(const cuda::BoxCopy&)>& copy) const;

    const std::byte* source;  // the lowest byte that it reads
    std::size_t bytes;
    std::size_t run_bytes;  // that are copied together
    int axes = 0;           // that lead from run to run, the fastest first
    std::int64_t lengths[protocol::max_rank]{};
    std::int64_t strides[protocol::max_rank]{};  // in the source, and positive
    protocol::Array packed;                      // without its slot
};

// Its type and shape, with no slot and no strides.
protocol::Array outline_of(const warpglass_array& array);

}  // namespace warpglass::client
