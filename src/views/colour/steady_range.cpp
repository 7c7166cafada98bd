#include "views/colour/steady_range.hpp"

#include <algorithm>
#include <cmath>

namespace warpglass {
namespace {

constexpr double spare = 0.1;  // of the width

double width_of(Interval interval, bool is_logarithmic) {
    return is_logarithmic ? std::log(interval.high) - std::log(interval.low) : interval.width();
}

// Room is never added across zero, which many quantities cannot pass.
double with_room(double end, double room, bool is_logarithmic) {
    const double moved = is_logarithmic ? end * std::exp(room) : end + room;
    if (!std::isfinite(moved) || (is_logarithmic && moved == 0)) return end;
    return end == 0 || (moved < 0) != (end < 0) ? 0 : moved;
}

}  // namespace

void SteadyRange::follow(Interval values, bool is_logarithmic, int patience) {
    const double width = width_of(values, is_logarithmic);
    const bool is_elsewhere = range_ && (values.low > range_->high || values.high < range_->low);
    if (!range_ || patience == 0 || is_elsewhere || (width > 0 && width < width_of(*range_, is_logarithmic) / 50)) {
        range_ = values;
        narrow_frames_ = 0;
        return;
    }
    if (values.low < range_->low) range_->low = with_room(values.low, -spare * width, is_logarithmic);
    if (values.high > range_->high) range_->high = with_room(values.high, spare * width, is_logarithmic);

    recent_ = narrow_frames_++ == 0 ? values
                                    : Interval{std::min(recent_.low, values.low), std::max(recent_.high, values.high)};
    if (width_of(recent_, is_logarithmic) >= width_of(*range_, is_logarithmic) / 2) {
        narrow_frames_ = 0;
    } else if (narrow_frames_ >= patience) {
        range_ = recent_;
        narrow_frames_ = 0;
    }
}

}  // namespace warpglass
