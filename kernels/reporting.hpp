// Allocations and uploads for a long start. Each reports its progress, and so may throw Cancelled.
#pragma once

#include "core/in_pieces.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass {

template <class T>
Array<T> allocate_array(const Stream& stream, std::size_t size, Progress& progress) {
    progress.report(0, 1);
    return Array<T>(stream, size);
}

template <class T>
Array<T> upload_array(const Stream& stream, std::span<const T> values, Progress& progress) {
    Array<T> array = allocate_array<T>(stream, values.size(), progress);
    in_pieces(progress, values.size(), 1 << 18, [&](std::size_t first, std::size_t end) {
        array.upload(stream, values.subspan(first, end - first), first);
    });
    return array;
}

}  // namespace warpglass
