// Long loops that report their progress and can be cancelled.
#pragma once

#include <algorithm>

#include "core/progress.hpp"
#include "core/stopwatch.hpp"

namespace warpglass {

// Calls work(first, end) in order on ranges that cover 0 to count, and reports before each. Ranges start at multiples
// of the grain. Their lengths follow the clock, so the result must not depend on them.
template <class Work>
void in_pieces(Progress& progress, std::size_t count, std::size_t grain, const Work& work) {
    constexpr double short_ms = 15;
    constexpr double long_ms = 60;
    // The cap limits the wait where a cheap stretch is followed by a costly one.
    const std::size_t max_grains = std::max<std::size_t>(count / grain / 32, 1);
    std::size_t grains = 1;
    for (std::size_t first = 0; first < count;) {
        progress.report(first, count);
        const std::size_t end = progress.is_watched() ? std::min(first + grains * grain, count) : count;
        const Stopwatch clock{};
        work(first, end);
        const double elapsed = clock.milliseconds();
        if (elapsed < short_ms) grains = std::min(2 * grains, max_grains);
        if (elapsed > long_ms) grains = std::max<std::size_t>(grains / 2, 1);
        first = end;
    }
}

// Calls work(index) for each index in order, for work that takes well under a microsecond.
template <class Work>
void for_each_index(Progress& progress, std::size_t count, const Work& work) {
    in_pieces(progress, count, 1 << 14, [&](std::size_t first, std::size_t end) {
        for (std::size_t index = first; index < end; ++index) work(index);
    });
}

// Fills a vector or string with this many zeros. The first touch of a gigabyte takes most of a second.
template <class Container>
void assign_zeros(Container& values, std::size_t count, Progress& progress) {
    values.clear();
    values.reserve(count);
    in_pieces(progress, count, 1 << 16, [&](std::size_t, std::size_t end) { values.resize(end); });
}

}  // namespace warpglass
