// for_each for a long start or save. On the CPU it runs in pieces, and may throw Cancelled between them. On CUDA it
// reports once and queues one launch.
#pragma once

#include "kernels/reporting.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass {

template <class Body>
void for_each(const Stream& stream, std::size_t count, const Body& body, Progress& progress) {
    progress.report(0, count);
    if (stream.is_cuda() || !progress.is_watched()) return for_each(stream, count, body);
    in_pieces(progress, count, 64, [&body](std::size_t first, std::size_t end) {
#pragma omp parallel for
        for (std::size_t index = first; index < end; ++index) body(index);
    });
}

template <class Body>
void for_each(const Stream& stream, Size size, const Body& body, Progress& progress) {
    progress.report(0, size.height);
    if (stream.is_cuda() || !progress.is_watched()) return for_each(stream, size, body);
    in_pieces(progress, size.height, 1, [&body, size](std::size_t first, std::size_t end) {
#pragma omp parallel for schedule(dynamic)
        for (int y = static_cast<int>(first); y < static_cast<int>(end); ++y) {
            for (int x = 0; x < size.width; ++x) body(x, y);
        }
    });
}

}  // namespace warpglass
