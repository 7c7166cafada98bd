#pragma once

#include "core/array_view.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass {

// The real parts of an array on the stream's device, with the last axis fastest.
inline std::vector<double> elements_of(const ArrayView& array, const Stream& stream) {
    if (!array) return {};
    const std::byte *first = array.data, *last = array.data;
    for (int axis = 0; axis < array.rank; ++axis)
        (array.strides[axis] < 0 ? first : last) += array.strides[axis] * (array.shape[axis] - 1);
    std::vector<std::byte> bytes(last - first + size_of(array.type));
    stream.copy(bytes.data(), first, bytes.size());
    stream.synchronize();
    std::vector<double> values(array.count());
    for (std::int64_t i = 0; i < std::ssize(values); ++i)
        values[i] = load_scalar<double>(array.type, &bytes[array.at_flat(i) - first]);
    return values;
}

}  // namespace warpglass
