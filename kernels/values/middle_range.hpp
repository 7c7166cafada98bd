#pragma once

#include "kernels/values/scalars.hpp"
#include "warpglass/compute/memory.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass {

// Finds the range of the middle 98% of an array's finite values: exactly for a small array, and otherwise from an even
// sample of it.
class MiddleRange {
public:
    static constexpr std::int64_t max_samples = 1 << 16;

    explicit MiddleRange(const Stream& stream, std::int64_t samples = max_samples);

    // Queues the sampling, which writes to host memory.
    void request(const Scalars& values);
    // Once the stream has passed the last request. It has no width if nothing is finite.
    Interval result() const;

private:
    const Stream& stream_;
    std::int64_t capacity_;
    Memory samples_;
    std::int64_t count_ = 0;
};

}  // namespace warpglass
