#pragma once

#include "core/array_view.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::plot {

// Numbers that arrive one at a time, kept on the device as doubles. When it is full, the older half goes.
class History {
public:
    static constexpr std::int64_t capacity = 1 << 20;

    explicit History(const Stream& stream) : stream_(stream), values_(stream, capacity) {}

    // The array's first element.
    void append(const ArrayView& number);
    // Rows of one column.
    ArrayView view() const {
        return ArrayView::dense(values_.data(), ElementType::float64, {count_, 1}, stream_.device().index());
    }
    // How many came before the first that is kept.
    std::int64_t dropped() const { return dropped_; }

private:
    const Stream& stream_;
    Array<double> values_;
    std::int64_t count_ = 0;
    std::int64_t dropped_ = 0;
};

}  // namespace warpglass::plot
