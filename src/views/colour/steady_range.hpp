#pragma once

#include <optional>

#include "kernels/values/scalars.hpp"

namespace warpglass {

// Follows a range that changes in every frame without flickering. It starts exact, grows at once and with room to
// spare, and shrinks only once the values have kept to less than half of it for a while.
class SteadyRange {
public:
    static constexpr int usual_patience = 30;

    // That while is `patience` calls long. With 0, the range is exactly that of the values.
    void follow(Interval values, bool is_logarithmic = false, int patience = usual_patience);
    void reset() { *this = {}; }
    const std::optional<Interval>& range() const { return range_; }

private:
    std::optional<Interval> range_;
    Interval recent_;  // all the values since they last filled half of the range
    int narrow_frames_ = 0;
};

}  // namespace warpglass
