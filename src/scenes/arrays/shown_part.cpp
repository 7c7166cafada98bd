#include "scenes/arrays/shown_part.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/in_pieces.hpp"
#include "views/legend/ticks.hpp"

namespace warpglass {
namespace {

// Only the figures that a tile gives of a whole array.
void add_to(ValueSummary& total, const ValueSummary& part) {
    if (part.finite > 0) total.extremes = total.finite > 0 ? hull_of(total.extremes, part.extremes) : part.extremes;
    total.finite += part.finite;
    total.nan += part.nan;
    total.infinite += part.infinite;
    total.gaps += part.gaps;
    total.sum += part.sum;
}

}  // namespace

bool LeadingAxes::has_several_parts() const {
    return std::any_of(layout_.array.shape, layout_.array.shape + layout_.leading_axes,
                       [](std::int64_t length) { return length > 1; });
}

void LeadingAxes::keep_within(Settings& settings) const {
    for (int axis = 0; axis < max_leading_axes; ++axis) {
        if (settings.integer(index_key(axis)) >= length(axis)) settings.adopt(index_key(axis), length(axis) - 1);
    }
}

void LeadingAxes::require_within(const Settings& settings) const {
    for (int axis = 0; axis < max_leading_axes; ++axis) {
        const int index = settings.integer(index_key(axis));
        if (index < length(axis)) continue;
        throw InputError(fmt::format("{} cannot be {}: {}", index_key(axis), index,
                                     length(axis) == 1 ? "the array has no such axis to move along"
                                                       : fmt::format("it must be from 0 to {}", length(axis) - 1)));
    }
}

ArrayView LeadingAxes::select(const Settings& settings) const {
    ArrayView array = layout_.array;
    for (int axis = 0; axis < layout_.leading_axes; ++axis) array = array.select(0, settings.integer(index_key(axis)));
    return array;
}

std::string LeadingAxes::describe(const Settings& settings, bool is_brief) const {
    std::vector<std::string> places;
    for (int axis = 0; axis < layout_.leading_axes; ++axis) {
        if (length(axis) == 1) continue;
        const std::string place = count_text(settings.integer(index_key(axis)) + 1), count = count_text(length(axis));
        places.push_back(is_brief ? place + "/" + count
                                  : fmt::format("{} {} of {}", places.empty() ? "sample" : "part", place, count));
    }
    return fmt::format("{}", fmt::join(places, ", "));
}

void LeadingAxes::report(ParameterReport& report) const {
    for (int axis = 0; axis < max_leading_axes; ++axis) {
        report.hide(index_key(axis), length(axis) == 1);
        report.span(index_key(axis), 0, static_cast<double>(length(axis) - 1));
    }
}

ArrayView DeviceCopy::of(const Stream& stream, const ArrayView& array, Progress& progress) {
    if (!array || array.device == stream.device().index()) {
        // A tile that is live again gives back what an earlier step took.
        if (std::exchange(capacity_, 0) > 0) stream.synchronize();
        memory_ = {};
        return array;
    }
    const std::size_t bytes = array.bytes();
    if (bytes > capacity_) {
        require_memory(stream.device(), bytes);
        stream.synchronize();  // Kernels may still be reading the last copy.
        memory_ = Memory(stream.device(), Memory::Kind::device, bytes);
        capacity_ = bytes;
    }
    in_pieces(progress, bytes, 1 << 22, [&](std::size_t first, std::size_t end) {
        stream.copy(memory_.data() + first, array.data + first, end - first);
        stream.synchronize();
    });
    ArrayView copy = array;
    copy.data = memory_.data();
    copy.device = stream.device().index();
    return copy;
}

void ShownPart::select(const StoredArray& stored, ArrayKind kind, const ArrayView& part, Progress& progress) {
    const Stream& stream = context_.stream;
    const bool is_other_kind = std::exchange(kind_, kind) != kind;
    if (std::exchange(version_, 0) != stored.version || is_other_kind) {
        if (summarised_version_ != stored.version) unscanned_ = {};
        data_ = {{},
                 values_.of(stream, stored.values, progress),
                 extra_.of(stream,
                           kind == ArrayKind::mesh ? stored.faces
                           : kind == stored.kind   ? stored.extra
                                                   : ArrayView{},
                           progress),
                 stored.series,
                 stored.labels,
                 stored.facts};
        if (std::optional<Series>& series = data_.series; series && series->steps_on_device == nullptr) {
            const ArrayView steps =
                ArrayView::dense(series->steps.data(), ElementType::float64, {std::ssize(series->steps)});
            series->steps_on_device = reinterpret_cast<const double*>(steps_.of(stream, steps, progress).data);
        }
    }
    data_.array = array_.of(stream, part, progress);
    version_ = stored.version;
    part_ = part.data;
}

void ShownPart::summarise(const StoredArray& stored, Progress& progress) {
    if (summarised_version_ == stored.version) return;
    if (stored.array.device >= 0) {
        unscanned_ = stored.array;
    } else {
        const ArrayView array = stored.array.in_memory_order();
        ValueScanner scanner(stream_for(array, context_.stream));
        const std::int64_t grain = std::max<std::int64_t>((1 << 20) / (array.count() / array.shape[0]), 1);
        ValueSummary total;
        in_pieces(progress, array.shape[0], grain, [&](std::size_t first, std::size_t end) {
            add_to(total, scanner.scan_now(array.slice(0, static_cast<std::int64_t>(first),
                                                       static_cast<std::int64_t>(end - first))));
        });
        whole_ = total;
    }
    summarised_version_ = stored.version;
}

void ShownPart::start_scans() {
    if (!unscanned_) return;
    if (is_scanning_) whole();  // A new request would drop a result that has arrived.
    if (!scanner_) scanner_.emplace(context_.stream, context_.launches);
    scanner_->request(std::exchange(unscanned_, {}));
    is_scanning_ = true;
}

const std::optional<ValueSummary>& ShownPart::whole() {
    if (!is_scanning_) return whole_;
    const bool must_wait = !whole_ || !context_.is_interactive;
    if (const std::optional<ValueSummary> arrived = must_wait ? scanner_.value().wait() : scanner_.value().take()) {
        whole_ = arrived;
        is_scanning_ = false;
    }
    return whole_;
}

const Stream& stream_for(const ArrayView& array, const Stream& stream) {
    static const Stream host{Device()};
    return array.device == stream.device().index() ? stream : host;
}

}  // namespace warpglass
