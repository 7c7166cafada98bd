#pragma once

#include <optional>

#include "kernels/values/scalars.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass {

struct ValueSummary {
    std::int64_t finite = 0;
    std::int64_t nan = 0;
    std::int64_t infinite = 0;
    // Of the finite values; 0 where there are none.
    Interval extremes{0, 0};
    double sum = 0;
    double min_positive = 0;
    // The extremes without the outliers, which are values that a wide gap parts from the rest.
    Interval usual{0, 0};
    std::int64_t below_usual = 0;
    std::int64_t above_usual = 0;

    std::int64_t not_finite() const { return nan + infinite; }
    double mean() const { return finite > 0 ? sum / static_cast<double>(finite) : 0; }
};

// Summarises an array in one pass at the speed of memory. It allocates only when it is made.
class ValueScanner {
public:
    explicit ValueScanner(const Stream& stream);

    // Queues a scan. One that is under way is waited for first.
    void request(const Scalars& values);
    bool is_busy() const { return is_pending_ && !arrived_.reached(); }
    // The result of the last request, once; nothing while it is under way.
    std::optional<ValueSummary> take();
    // Waits for the stream.
    ValueSummary scan_now(const Scalars& values);

private:
    const Stream& stream_;
    int workers_;
    Memory state_;
    Memory landing_;
    Event arrived_;
    bool is_pending_ = false;
    std::int64_t count_ = 0;
};

}  // namespace warpglass
