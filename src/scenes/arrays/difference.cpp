#include "scenes/arrays/difference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/input_error.hpp"

namespace warpglass {

StoredArray Difference::of(const StoredArray& array, const StoredArray& other, const Stream& stream) {
    ArrayView first = array.array, second = other.array;
    if (first.lengths() != second.lengths() || is_complex(first.type) != is_complex(second.type))
        throw InputError(fmt::format("it cannot be compared with '{}': it is {} {}, and that is {} {}", other.name,
                                     name_of(first.type), shape_text(first.lengths()), name_of(second.type),
                                     shape_text(second.lengths())));
    // One is live, and the other is an earlier step.
    if (first.device != second.device) {
        ArrayView& on_host = first.device < 0 ? first : second;
        const std::uint64_t version = first.device < 0 ? array.version : other.version;
        if (uploaded_version_ != version) uploaded_ = upload_.of(stream, on_host, unwatched());
        uploaded_version_ = version;
        on_host = uploaded_;
    }
    const Stream& own = stream_for(first, stream);
    if (std::exchange(device_, first.device) != first.device) {
        errors(true);
        stream.synchronize();  // Kernels may still be reading the last difference.
        values_.reset();
        squares_.reset();
        elements_ = {};
    }
    if (!values_) values_.emplace(own);
    if (!squares_) squares_.emplace(own);
    if (is_scanning_) errors(false);  // A new request would drop a result that has arrived.

    StoredArray result = array;
    result.version = StoredArray::new_version();
    result.array = elements_.subtract(own, first, second);
    result.facts = {.axes = array.facts.axes,
                    .origin = array.facts.origin,
                    .spacing = array.facts.spacing,
                    .is_anatomical = array.facts.is_anatomical,
                    .directions = array.facts.directions};
    if (result.series) result.series->count = first.count();
    Scalars squares(result.array.with_parts_apart());
    squares.of = Scalars::Of::square;
    values_->request(result.array);
    squares_->request(squares);
    is_scanning_ = true;
    return result;
}

Difference::Errors Difference::errors(bool must_be_exact) {
    if (!is_scanning_) return errors_.value_or(Errors{});
    const std::optional<ValueSummary> squares =
        must_be_exact || !errors_ ? squares_.value().wait() : squares_.value().take();
    if (squares) {
        const ValueSummary values = values_.value().wait();
        errors_ = {std::max(-values.extremes.low, values.extremes.high),
                   std::sqrt(squares->sum / static_cast<double>(std::max<std::int64_t>(values.finite, 1)))};
        is_scanning_ = false;
    }
    return errors_.value();
}

}  // namespace warpglass
