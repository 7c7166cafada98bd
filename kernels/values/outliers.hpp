// Telling outliers, such as -9999 for "no data", from the tails of a distribution.
// A few sorted samples give the core of the values. The scan counts what lies well outside it in bins that double in
// width, and the usual range grows from the core through those bins until it meets a wide gap.
#pragma once

#include "kernels/values/ordered_bits.hpp"
#include "kernels/values/scalars.hpp"

namespace warpglass {

inline constexpr int max_samples = 256;
inline constexpr int tail_bins = 32;

struct Core {
    Interval range;
    // Values within this are not binned. It is everything for a sparse array.
    Interval inner;
    // Repeated values at either end of the samples that were left out of the core; infinite where there is none.
    Interval fill_values;
};

// The values past one end of Core::inner.
struct Tail {
    std::uint64_t count[tail_bins];
    std::uint64_t farthest[tail_bins];  // ordered bits of the value, which is negated in the lower tail
};

// Bin b holds distances from the core of 2^(b - 1) to 2^b of its widths.
WARPGLASS_HD int tail_bin(double distance, double core_width) {
    const int exponent = static_cast<int>(bits_as<std::uint64_t>(distance / core_width) >> 52 & 0x7ff) - 1022;
    return exponent < 0 ? 0 : exponent < tail_bins ? exponent : tail_bins - 1;
}

// The samples are the ordered bits of finite values, in rising order.
class CoreFinder {
public:
    WARPGLASS_HD CoreFinder(const std::uint64_t* sorted, int count) : sorted_(sorted), count_(count), last_(count - 1) {
        for (int i = 0; i < count; ++i) distinct_ += i == 0 || sorted[i] != sorted[i - 1] ? 1 : 0;
    }

    WARPGLASS_HD Core find() {
        constexpr double endless = INFINITY;
        Core core{{0, 0}, {-endless, endless}, {-endless, endless}};
        if (count_ == 0) return core;
        const bool is_padded = has_ct_padding();
        if (is_padded) {
            core.fill_values.low = value(0);
            first_ = after_lowest();
            --distinct_;
        }
        // An outlier at one end hides one at the other, so both ends are tried in turn, and then together.
        for (int round = 0; round < 6; ++round) {
            const int ends = round % 3 + 1;
            const int first = (ends & 1) != 0 ? after_lowest() : first_;
            const int last = (ends & 2) != 0 ? before_highest() : last_;
            if (!stands_apart(first, last)) continue;
            if (first > first_ + 1) core.fill_values.low = value(first_);
            if (last < last_ - 1) core.fill_values.high = value(last_);
            distinct_ -= ends == 3 ? 2 : 1;
            first_ = first;
            last_ = last;
        }
        core.range = {value(first_), value(last_)};
        const double margin = core.range.width() / 2;
        if (margin > 0 && is_finite(margin) && !is_sparse())
            core.inner = {core.range.low - margin, core.range.high + margin};
        if (is_padded && core.inner.low < below_air) core.inner.low = below_air;
        return core;
    }

private:
    static constexpr int many_levels = 16;
    // In Hounsfield units, in which air is -1000.
    static constexpr double max_padding = -2000, below_air = -1400, above_air = -900;

    // A CT scanner fills the corners of its slices with one value below air, such as -2048 or -3024. That gap is
    // narrower than the span from air to bone, so its width alone does not mark it.
    WARPGLASS_HD bool has_ct_padding() const {
        const int next = after_lowest();
        return next > 2 && next <= last_ && value(0) <= max_padding && value(next) > below_air &&
               value(next) < above_air;
    }

    // Most of the samples are one value, so the rest say little about what is usual.
    WARPGLASS_HD bool is_sparse() const {
        const int eighth = (last_ - first_) / 8;
        return distinct_ <= many_levels && sorted_[first_ + eighth] == sorted_[last_ - eighth];
    }

    WARPGLASS_HD double value(int index) const { return from_ordered_bits(sorted_[index]); }

    // The first sample inwards from each end that has another value.
    WARPGLASS_HD int after_lowest() const { return count_up_to(sorted_[first_]); }
    WARPGLASS_HD int before_highest() const { return count_up_to(sorted_[last_] - 1) - 1; }

    // A binary search, also because nvcc 13.0 compiles a walk along the run into a single step.
    WARPGLASS_HD int count_up_to(std::uint64_t limit) const {
        int count = 0;
        for (int stride = max_samples; stride > 0; stride /= 2)
            if (count + stride <= count_ && sorted_[count + stride - 1] <= limit) count += stride;
        return count;
    }

    // A common value is data, such as a wall's temperature, unless it is one of those that stand for "no data".
    WARPGLASS_HD bool is_plateau(int samples, double repeated) const {
        if (32 * samples < count_ || samples < 3) return false;
        const double size = std::abs(repeated);
        if (size >= 1e9 || size == 32767 || size == 32768 || size == 65535) return false;
        for (const double power : {1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}) {
            if (size >= power - 1 && size < power) return false;
        }
        return repeated != -99;
    }

    // Whether the samples outside `first` to `last` are outliers. Among a few levels, as in a mask, only a rare value
    // that is very far away is one. Among many, so is a common one, and a repeated one need not be so far.
    WARPGLASS_HD bool stands_apart(int first, int last) const {
        if (first >= last || sorted_[first] == sorted_[last]) return false;
        const int left_out = first - first_ + last_ - last;
        const bool is_varied = distinct_ > many_levels;
        if (is_plateau(first - first_, value(first_)) || is_plateau(last_ - last, value(last_))) return false;
        if (!is_varied && (8 * left_out > count_ || count_ < 64)) return false;
        const bool is_fill = is_varied && left_out > 2 && 2 * left_out < count_;
        const double min_gap = (value(last) - value(first)) * (is_fill ? 0.75 : 8);
        return (first == first_ || value(first) - value(first_) > min_gap) &&
               (last == last_ || value(last_) - value(last) > min_gap);
    }

    const std::uint64_t* sorted_;
    int count_;
    int first_ = 0;
    int last_;
    int distinct_ = 0;
};

struct UsualEnd {
    double value;
    std::int64_t outliers;
};

// Grows the upper end of the usual range through a tail. For the lower end, all the values are negated.
inline UsualEnd grow_through(const Tail& tail, Interval usual, Interval core, double fill_value) {
    constexpr double max_gap = 4;         // in widths of the range so far
    constexpr int max_outlying_bins = 3;  // More are a long tail, as of a sharp peak.
    UsualEnd end{usual.high, 0};
    int outlying_bins = 0;
    for (int bin = 0; bin < tail_bins; ++bin) {
        if (tail.count[bin] == 0) continue;
        const double farthest = from_ordered_bits(tail.farthest[bin]);
        const double nearest = core.high + std::ldexp(core.width(), bin - 1);
        const bool joins =
            end.outliers == 0 && farthest < fill_value && nearest - end.value <= max_gap * (end.value - usual.low);
        if (joins) {
            end.value = farthest;
        } else {
            end.outliers += static_cast<std::int64_t>(tail.count[bin]);
            if (++outlying_bins > max_outlying_bins) end = {farthest, 0};
        }
    }
    return end;
}

}  // namespace warpglass
