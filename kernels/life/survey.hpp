#pragma once

#include "kernels/life/planes.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::life {

// Counts and locates the live and dying cells of a grid.
class Survey {
public:
    explicit Survey(const Stream& stream) : stream_(&stream), population_(stream, 1), extremes_(stream, 4) {}

    // Queues a count, and returns where on the device it will be.
    const std::uint64_t* count(const PlanesView& cells);
    // These wait for the stream.
    std::uint64_t population(const PlanesView& cells);
    // The smallest box round the cells, which is empty if there are none.
    Box bounds(const PlanesView& cells);

private:
    const Stream* stream_;
    Array<std::uint64_t> population_;
    Array<int> extremes_;
};

}  // namespace warpglass::life
