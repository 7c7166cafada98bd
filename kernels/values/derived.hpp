// Arrays that are made from others, in the memory of the same device.
#pragma once

#include "core/array_view.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass {

// Each call replaces the last result. It allocates only to grow, and throws OutOfMemory.
class DerivedArray {
public:
    // With the first two axes as one. It is the array's own memory wherever the strides allow.
    ArrayView merge_first_axes(const Stream& stream, const ArrayView& array);
    // In double precision. The arrays have one shape, and both are complex or neither is.
    ArrayView subtract(const Stream& stream, const ArrayView& array, const ArrayView& other);
    // The exponential moving average down each column, with no bias at its start. `weight` is that of the past,
    // below 1.
    ArrayView smooth(const Stream& stream, const ArrayView& columns, double weight);

private:
    ArrayView reserve(const Stream& stream, ElementType type, const ArrayShape& shape);

    Array<std::byte> memory_;
};

}  // namespace warpglass
