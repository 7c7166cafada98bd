#include "views/camera/axis_controller.hpp"

#include <algorithm>

#include "core/bounds.hpp"

namespace warpglass {
namespace {

constexpr double axis_reach = 1e18;

}  // namespace

void AxisController::set_layout(Interval whole, Rect area, double grain) {
    grain_ = grain;
    whole_ = whole;
    area_ = area;
}

Interval AxisController::shown() const {
    const double width = std::max(chosen_.width(), grain_);
    if (chosen_.width() <= 0 || width >= whole_.width()) return whole_;
    const double low = std::min(std::max(chosen_.low, whole_.low), whole_.high - width);
    return {low, low + width};
}

void AxisController::exchange_state(StateArchive& archive) {
    const Interval before = chosen_;
    archive.value("camera", chosen_);
    archive.require(are_bounded({chosen_.low, chosen_.high}, axis_reach), "camera", "an end is out of range");
    if (chosen_ != before) release_pose();
}

void AxisController::pan(const Pointer& pointer) {
    const Interval now = shown();
    const double shift = -now.width() * pointer.motion.x / area_.width();
    if (now != whole_) chosen_ = {now.low + shift, now.high + shift};
}

// Keeps the value under the pointer where it is.
void AxisController::zoom(const Pointer& pointer) {
    const Interval now = shown();
    const double anchor = value_at(std::clamp(pointer.position.x, area_.left, area_.right));
    const double factor = std::max(std::exp2(-pointer.scroll / 2.0), grain_ / now.width());
    const bool shows_all = now.width() * factor >= whole_.width();
    chosen_ = shows_all ? Interval{0, 0}
                        : Interval{anchor + (now.low - anchor) * factor, anchor + (now.high - anchor) * factor};
}

void AxisController::place(const CameraPose& pose) {
    const auto end = [&](std::size_t index) {
        return pose.numbers.empty() ? 0 : std::clamp(pose.numbers[index], -axis_reach, axis_reach);
    };
    chosen_ = {std::min(end(0), end(1)), std::max(end(0), end(1))};
}

std::vector<double> AxisController::pose_numbers() const {
    return {std::round(shown().low / grain_) * grain_, std::round(shown().high / grain_) * grain_};
}

}  // namespace warpglass
