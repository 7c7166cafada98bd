#include "kernels/values/queries.hpp"

#include <algorithm>

#include "core/random.hpp"
#include "kernels/histogram.hpp"
#include "kernels/values/ordered_bits.hpp"

namespace warpglass {
namespace {

constexpr int counted_row = 4096;

struct BinOfValue {
    Scalars values;
    Rebase rebase;
    ValueScale scale;
    std::int64_t count, step;

    WARPGLASS_HD std::array<int, 1> operator()(int x, int y) const {
        std::int64_t index = (static_cast<std::int64_t>(y) * counted_row + x) * step;
        if (step > 1) index += static_cast<std::int64_t>(mix_bits(index) >> 1) % step;
        const float working = index < count ? rebase.load(values, values.array.at_flat(index)) : NAN;
        if (!is_finite(working)) return {ValueCounts::bins};
        return {static_cast<int>(clamp(scale.place(working) * ValueCounts::bins, 0.0F, ValueCounts::bins - 1.0F))};
    }
};

struct LabelCounts {
    ValueCounts* counts;
    Interval window;
    int series;

    WARPGLASS_HD void operator()(std::size_t /*index*/) const {
        counts->window = window;
        counts->series = series;
    }
};

struct FetchElements {
    ProbedElements header;
    const std::byte* sources[ProbedElements::max_count];
    int sizes[ProbedElements::max_count];
    ProbedElements* result;

    WARPGLASS_HD void operator()(std::size_t /*index*/) const {
        *result = header;
        for (int i = 0; i < header.count; ++i) {
            for (int at = 0; at < sizes[i]; ++at) result->elements[i].bytes[at] = sources[i][at];
        }
    }
};

struct SampleLine {
    Scalars values;
    double2 from, to;
    int count;
    LineProfile* profile;

    WARPGLASS_HD void operator()(std::size_t index) const {
        const double share = static_cast<double>(index) / (count - 1);
        const double x = from.x + (to.x - from.x) * share, y = from.y + (to.y - from.y) * share;
        const bool is_inside = x >= 0 && y >= 0 && x < static_cast<double>(values.array.shape[1]) &&
                               y < static_cast<double>(values.array.shape[0]);
        profile->values[index] = is_inside ? values.load<double>(values.array.at(y, x)) : NAN;
        if (index != 0) return;
        profile->count = count;
        profile->from = from;
        profile->to = to;
    }
};

struct EqualBin {
    Scalars values;
    Interval range;
    int bins;
    std::int64_t count;

    WARPGLASS_HD std::array<int, 1> operator()(int x, int y) const {
        const std::int64_t index = static_cast<std::int64_t>(y) * counted_row + x;
        const double value = index < count ? values.load<double>(values.array.at_flat(index)) : NAN;
        if (!(value >= range.low && value <= range.high)) return {BinCounts::max_bins};
        return {min(static_cast<int>((value - range.low) / range.width() * bins), bins - 1)};
    }
};

struct LabelBins {
    BinCounts* counts;
    Interval range;
    int bins;

    WARPGLASS_HD void operator()(std::size_t /*index*/) const {
        counts->range = range;
        counts->bins = bins;
    }
};

struct NoteOutlier {
    Scalars values;
    Rebase rebase;
    float low, high;
    OutlierPlaces* places;

    WARPGLASS_HD void operator()(int x, int y) const {
        const float value = rebase.load(values, values.array.at(y, x));
        if (!is_finite(value) || (value >= low && value <= high)) return;
        constexpr int across = OutlierPlaces::regions_across;
        const auto rows = static_cast<int>(values.array.shape[0]), columns = static_cast<int>(values.array.shape[1]);
        std::uint64_t& last = places->last[y * across / rows * across + x * across / columns];
        if (const std::uint64_t own = Size{columns, y}.area() + x + 1; own > last) atomic_max(&last, own);
    }
};

}  // namespace

void BinQuery::request(const Scalars& values, Interval range, int bins) {
    if (!is_idle()) return;
    on_device_.clear(stream_);
    for_each(stream_, 1, LabelBins{on_device_.data(), range, bins});
    const std::int64_t count = values.array.count();
    count_pixels(stream_, {counted_row, static_cast<int>(divide_up<std::int64_t>(count, counted_row))},
                 EqualBin{values.over(values.array.in_memory_order()), range, bins, count}, on_device_.data()->of);
    send();
}

void OutlierQuery::request(const Scalars& values, Interval range) {
    if (!is_idle()) return;
    on_device_.clear(stream_);
    const Rebase rebase = Rebase::for_window(range, false);
    for_each(
        stream_, Size{static_cast<int>(values.array.shape[1]), static_cast<int>(values.array.shape[0])},
        NoteOutlier{values, rebase, rebase.to_working(range.low), rebase.to_working(range.high), on_device_.data()});
    send();
}

void HistogramQuery::request(std::span<const Scalars> series, Interval window, bool is_logarithmic) {
    if (!is_idle()) return;
    const int counted = std::min(static_cast<int>(series.size()), ValueCounts::max_series);
    const Rebase rebase = Rebase::for_window(window, is_logarithmic);
    on_device_.clear(stream_);
    for_each(stream_, 1, LabelCounts{on_device_.data(), window, counted});
    for (int i = 0; i < counted; ++i) {
        const std::int64_t count = series[i].array.count(), step = divide_up(count, max_counted);
        const BinOfValue bin_of{series[i].over(series[i].array.in_memory_order()), rebase,
                                ValueScale::of(window, is_logarithmic, rebase), count, step};
        using OneSeries = unsigned[1][ValueCounts::bins + 1];
        count_pixels(stream_, {counted_row, static_cast<int>(divide_up(count, step * counted_row))}, bin_of,
                     *reinterpret_cast<OneSeries*>(on_device_.data()->of + i));
    }
    send();
}

std::string ProbedElements::text(int first, int how_many) const {
    std::string joined;
    for (int i = first; i < std::min(first + how_many, count); ++i)
        joined += (i == first ? "" : ", ") + element_text(types[i], elements[i].bytes);
    return joined;
}

void ElementQuery::request(std::span<const ArrayView> arrays, std::array<std::int64_t, 3> indices) {
    if (!is_idle()) return;
    FetchElements fetch{};
    fetch.result = on_device_.data();
    std::ranges::copy(indices, fetch.header.indices);
    for (const ArrayView& array : arrays) {
        for (std::int64_t i = 0; i < array.count(); ++i) {
            const int slot = fetch.header.count++;
            if (slot == ProbedElements::max_count) throw UsageError("too many elements for one probe");
            fetch.header.types[slot] = array.type;
            fetch.sources[slot] = array.at_flat(i);
            fetch.sizes[slot] = static_cast<int>(size_of(array.type));
        }
    }
    for_each(stream_, 1, fetch);
    send();
}

void ProfileQuery::request(const Scalars& values, double2 from, double2 to) {
    if (!is_idle()) return;
    const double steps = std::ceil(std::max(std::abs(to.x - from.x), std::abs(to.y - from.y)));
    const int count = static_cast<int>(steps >= 1 ? std::min<double>(steps + 1, LineProfile::max_count) : 2);
    for_each(stream_, count, SampleLine{values, from, to, count, on_device_.data()});
    send();
}

}  // namespace warpglass
