#pragma once

#include "show/request.hpp"

namespace warpglass::client {

// How to pack an array into a slot. The axes keep their order in memory, so a transposed array is still one run.
struct CopyPlan {
    explicit CopyPlan(const warpglass_array& array);

    // The lowest and the highest byte that it reads.
    std::pair<std::uintptr_t, std::uintptr_t> extent() const;
    void copy_on_host(std::byte* slot) const;

    const std::byte* source;
    std::size_t bytes;
    std::size_t run_bytes;  // that lie together in the source
    int axes = 0;           // that lead from run to run, the fastest first
    std::int64_t lengths[protocol::max_rank]{};
    std::int64_t strides[protocol::max_rank]{};
    protocol::Array packed;  // without its slot
};

}  // namespace warpglass::client
