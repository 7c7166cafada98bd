#pragma once

#include <optional>

#include "kernels/launch_queue.hpp"
#include "kernels/values/scalars.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass {

struct ValueSummary {
    std::int64_t finite = 0;
    std::int64_t nan = 0;
    std::int64_t infinite = 0;
    std::int64_t gaps = 0;  // masked elements, which are none of those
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
    // The queue, if there is one, must outlive it.
    explicit ValueScanner(const Stream& stream, LaunchQueue* queue = nullptr);

    // Queues a scan, in place of any that is under way.
    void request(const Scalars& values);
    // The result of the last request, once; nothing while it is under way.
    std::optional<ValueSummary> take();
    // The same, but it waits for the stream if it has to.
    ValueSummary wait();
    ValueSummary scan_now(const Scalars& values) { return request(values), wait(); }

private:
    const Stream& stream_;
    LaunchQueue* queue_;
    int most_workers_, workers_ = 0;
    Memory state_;
    Memory landing_;
    std::uint64_t requests_ = 0;
    bool is_pending_ = false;
    std::int64_t count_ = 0;
};

}  // namespace warpglass
