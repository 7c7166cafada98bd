// Figures about an array that never make the host wait: ask, and they arrive in a later call.
#pragma once

#include <array>

#include "compute/late_value.hpp"
#include "kernels/values/value_scale.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass {

// What the queries below share.
template <class Result>
class Query {
public:
    explicit Query(const Stream& stream) : stream_(stream), on_device_(stream, 1), late_(stream.device()) {}

    // A request that is made while this is false does nothing.
    bool is_idle() { return late_.idle(); }
    const std::optional<Result>& latest() { return late_.latest(); }
    // For a subject that seldom changes. LateValue describes these.
    void invalidate() { late_.invalidate(); }
    bool is_due() { return late_.is_due(); }
    bool is_current() const { return late_.is_current(); }

protected:
    void send() { late_.request(stream_, on_device_.data()); }

    const Stream& stream_;
    Array<Result> on_device_;

private:
    LateValue<Result> late_;
};

// Finite values beyond the window count in the bins at its ends.
struct ValueCounts {
    static constexpr int bins = 128;
    static constexpr int max_series = 3;

    unsigned of[max_series][bins + 1];  // The last bin takes all that is not to be counted.
    Interval window;
    int series;
};

class HistogramQuery : public Query<ValueCounts> {
public:
    using Query::Query;

    // A longer series is sampled evenly.
    static constexpr std::int64_t max_counted = 1 << 26;

    void request(std::span<const Scalars> series, Interval window, bool is_logarithmic);
};

// Of every value within a range, in equal bins. As in NumPy, the last bin includes its upper edge.
struct BinCounts {
    static constexpr int max_bins = 255;

    unsigned of[1][max_bins + 1];  // The last takes all that is not to be counted.
    Interval range;
    int bins;
};

class BinQuery : public Query<BinCounts> {
public:
    using Query::Query;

    // There are fewer than 2^32 values.
    void request(const Scalars& values, Interval range, int bins);
};

// Where a field has values outside a range: one element of each region that has any.
struct OutlierPlaces {
    static constexpr int regions_across = 24;

    std::uint64_t last[regions_across * regions_across];  // row * columns + column + 1, or 0
};

class OutlierQuery : public Query<OutlierPlaces> {
public:
    using Query::Query;

    // The array has rows and columns.
    void request(const Scalars& values, Interval range);
};

// Some elements as they are stored, with a note of where they came from.
struct ProbedElements {
    static constexpr int max_count = 12;

    struct alignas(16) Element {
        std::byte bytes[16];
    };

    Element elements[max_count];
    ElementType types[max_count];
    int count;
    std::int64_t indices[3];

    // Those from `first` on, with every digit: "0.25, 3".
    std::string text(int first, int how_many = 1) const;
    double number(int index) const { return load_scalar<double>(types[index], elements[index].bytes); }
};

class ElementQuery : public Query<ProbedElements> {
public:
    using Query::Query;

    // Fetches every element of each of these small arrays, in order. The indices come back with them.
    void request(std::span<const ArrayView> arrays, std::array<std::int64_t, 3> indices);
};

// The values nearest to evenly spaced points of a line.
struct LineProfile {
    static constexpr int max_count = 1024;

    double values[max_count];  // NaN outside the array
    int count;
    double2 from, to;
};

class ProfileQuery : public Query<LineProfile> {
public:
    using Query::Query;

    // The array has rows and columns. Places are (column, row), with the middle of an element at i + 0.5.
    void request(const Scalars& values, double2 from, double2 to);
};

}  // namespace warpglass
