#include "scenes/arrays/rewind.hpp"

#include <utility>

#include "core/text.hpp"

namespace warpglass {

bool Rewind::is_at_bad_value() const {
    const std::optional<std::size_t> at = index();
    return at && history_.bad_value() && history_.moments()[*at].step == history_.bad_value().value().step;
}

std::size_t Rewind::length(const Store& live) const {
    const std::vector<History::Moment>& moments = history_.moments();
    const auto is_newer = [&](const StoredArray& array) {
        return array.has_arrived() && !array.series &&
               std::pair(array.run, array.step) > std::pair(moments.back().run, moments.back().step);
    };
    return moments.size() + (moments.empty() || std::ranges::any_of(live, is_newer) ? 1 : 0);
}

void Rewind::go_to(std::optional<std::size_t> index) {
    moment_ = index ? history_.moments().at(*index).id : 0;
    history_.set_in_view(moment_);
    bad_values_seen_ = history_.bad_values();
    seeks_bad_value_ = false;
}

const Store& Rewind::arrays(const Store& live) {
    const bool seeks = seeks_bad_value_ || bad_values_seen_ != history_.bad_values();
    if (seeks && !history_.moments().empty()) {
        const std::int64_t step = history_.bad_value().value().step;
        const std::size_t nearest = history_.index_at(step);
        go_to(history_.moments()[nearest].step == step ? std::optional(nearest) : index());
        seeks_bad_value_ = true;
    }
    const std::optional<std::size_t> at = index();
    if (!at) {
        past_.clear();
        arrays_.clear();
        past_of_ = {};
        return live;
    }
    if (const std::pair now(moment_, history_.revision()); std::exchange(past_of_, now) != now)
        past_ = history_.arrays_at(*at);
    arrays_.clear();
    for (const StoredArray& array : live) {
        const StoredArray* then = find_array(past_, array.name);
        arrays_.push_back(then != nullptr ? *then : array.series ? array : StoredArray{array.name});
    }
    for (const StoredArray& array : past_) {
        if (find_array(live, array.name) == nullptr && arrays_.size() < max_stored_arrays) arrays_.push_back(array);
    }
    return arrays_;
}

std::vector<std::string> Rewind::pinned_names(const std::string& name) const {
    std::vector<std::string> names;
    for (const History::Moment& moment : history_.moments()) {
        const std::string pinned = name + "@" + std::to_string(moment.step);
        if (moment.is_pinned && find(pinned)) names.push_back(pinned);
    }
    return names;
}

std::optional<StoredArray> Rewind::find(const std::string& name_at_step) const {
    const std::size_t at = name_at_step.rfind('@');
    const auto step = at != std::string::npos ? parse_number<std::int64_t>(name_at_step.substr(at + 1)) : std::nullopt;
    const std::vector<History::Moment>& moments = history_.moments();
    if (!step || moments.empty()) return std::nullopt;
    const auto pinned =
        std::ranges::find_if(moments, [&](const History::Moment& each) { return each.is_pinned && each.step == step; });
    const std::size_t index = pinned != moments.end() ? pinned - moments.begin() : history_.index_at(*step);
    if (moments[index].step != step) return std::nullopt;
    const StoredArray* array = history_.array_at(index, name_at_step.substr(0, at));
    return array != nullptr ? std::optional(*array) : std::nullopt;
}

Rewind::Trace Rewind::trace(const StoredArray& array, const ArrayShape& index) const {
    constexpr std::int64_t most_channels = 4;
    const ArrayShape shape = array.array.lengths();
    const auto channel_axis = static_cast<std::size_t>(std::ranges::find(index, -1) - index.begin());
    Trace trace{{},
                std::vector<std::vector<double>>(
                    channel_axis < shape.size() ? std::min(shape[channel_axis], most_channels) : 1)};
    for (const History::Moment& moment : history_.moments()) {
        const StoredArray* then = find_array(moment.arrays, array.name);
        if (then == nullptr || !then->array || then->array.lengths() != shape) continue;
        // As for a curve, a lower step starts it again from there.
        const auto kept = std::ranges::upper_bound(trace.steps, then->step) - trace.steps.begin();
        trace.steps.resize(kept);
        trace.steps.push_back(then->step);
        for (std::size_t channel = 0; channel < trace.values.size(); ++channel) {
            const std::byte* element = then->array.data;
            for (std::size_t axis = 0; axis < shape.size(); ++axis)
                element += then->array.strides[axis] * (axis == channel_axis ? static_cast<std::int64_t>(channel)
                                                                             : std::max<std::int64_t>(index[axis], 0));
            trace.values[channel].resize(kept);
            trace.values[channel].push_back(load_scalar<double>(then->array.type, element));
        }
    }
    return trace;
}

}  // namespace warpglass
