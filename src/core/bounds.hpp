// Tests for numbers that come from a file. NaN fails each of them.
#pragma once

#include <cmath>
#include <initializer_list>

namespace warpglass {

inline bool is_within(double value, double min, double max) {
    return value >= min && value <= max;
}

inline bool are_bounded(std::initializer_list<double> values, double max_magnitude) {
    for (const double value : values) {
        if (!(std::abs(value) <= max_magnitude)) return false;
    }
    return true;
}

}  // namespace warpglass
