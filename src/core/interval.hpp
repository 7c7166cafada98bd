#pragma once

#include <algorithm>
#include <array>

#include "warpglass/compute/types.hpp"

namespace warpglass {

struct Interval {
    double low = 0;
    double high = 1;

    WARPGLASS_HD double width() const { return high - low; }
    // Halving first cannot overflow.
    double middle() const { return low / 2 + high / 2; }
    bool operator==(const Interval&) const = default;
};

// The least interval that holds both.
inline Interval hull_of(Interval a, Interval b) {
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

// Along x, y and z.
using Box = std::array<Interval, 3>;

}  // namespace warpglass
