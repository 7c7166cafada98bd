#pragma once

#include <string>
#include <vector>

#include "kernels/values/scalars.hpp"

namespace warpglass {

// The values along an axis or a colour bar, from its start to its end. The end may be the smaller.
struct AxisScale {
    Interval range;
    bool is_logarithmic = false;
    bool counts = false;  // Its values are indices, so ticks fall on whole numbers.

    // 0 at the start and 1 at the end.
    double place(double value) const;
    double value_at(double place) const;
};

struct Tick {
    double value;
    std::string label;  // empty for a minor tick
};

struct Ticks {
    std::vector<Tick> ticks;
    // "+1.7e9" if the labels leave out an amount that all the values share; else empty.
    std::string offset;
};

// Round values, of which at most `max_labels` have a label.
Ticks ticks_for(const AxisScale& axis, int max_labels);

// The greatest of 1, 2 or 5 times a power of ten that is not above the value, which is positive.
double round_down_to_125(double value);
// With few digits, a true minus sign and a short exponent: "1.5e−7".
std::string label_text(double value, int digits = 4);
// "1,048,576"
std::string count_text(std::int64_t count);

}  // namespace warpglass
