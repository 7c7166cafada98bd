#pragma once

#include <cstdint>
#include <span>

namespace warpglass {

// What makes a column of samples a curve over a program's steps. A long one has fewer samples than it had numbers.
struct Series {
    std::span<const double> steps;            // one for each sample, and they never fall
    const double* steps_on_device = nullptr;  // the same, beside the samples
    // Of all the numbers.
    std::int64_t count = 0, not_finite = 0;
    double sum = 0;
};

}  // namespace warpglass
