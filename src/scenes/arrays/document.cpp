#include "scenes/arrays/document.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/bounds.hpp"
#include "io/volume.hpp"
#include "kernels/values/scalars.hpp"

namespace warpglass {
namespace {

void exchange_facts(StateArchive& archive, StoredArray& stored) {
    ArrayFacts& facts = stored.facts;
    struct {
        std::array<double, 3> origin, spacing;
        std::int64_t step;
        std::int32_t kind, axes, is_anatomical, is_from_file;
    } saved{facts.origin,
            facts.spacing,
            stored.step,
            stored.kind ? static_cast<int>(*stored.kind) : -1,
            static_cast<int>(facts.axes),
            facts.is_anatomical,
            stored.is_from_file};
    archive.value("facts", saved);
    archive.optional("usual_range", facts.usual_range);
    archive.optional("bulk_low", facts.bulk_low);
    archive.optional("opaque", facts.opaque);
    archive.optional("directions", facts.directions);
    archive.optional("later_step", stored.later_step);
    if (!archive.is_loading()) return;
    archive.require(saved.kind >= -1 && saved.kind < std::ssize(all_array_kinds) && saved.axes >= 0 && saved.axes <= 2,
                    "facts", "it names no kind of array");
    const Interval usual = facts.usual_range.value_or(Interval{});
    archive.require(are_bounded({usual.low, usual.high, facts.bulk_low.value_or(0)}, 2e307) && usual.width() > 0 &&
                        is_within(facts.opaque.value_or(1), 1e-30, 1e31),
                    "usual_range", "a level is out of range");
    archive.require(!facts.directions || io::are_near_axes(*facts.directions), "directions", "they span no volume");
    if (saved.kind >= 0) stored.kind = static_cast<ArrayKind>(saved.kind);
    facts.axes = static_cast<ArrayFacts::Axes>(saved.axes);
    std::tie(facts.origin, facts.spacing, stored.step) = std::tie(saved.origin, saved.spacing, saved.step);
    facts.is_anatomical = saved.is_anatomical != 0;
    stored.is_from_file = saved.is_from_file != 0;
}

template <class T>
void exchange_span(StateArchive& archive, const std::string& key, std::span<const T>& values, StoredArray& owner) {
    if (!archive.is_loading()) return archive.save(key, std::as_bytes(values));
    std::vector<T> loaded;
    if constexpr (std::is_same_v<T, std::byte>) {
        loaded = archive.take(key);
    } else {
        archive.vector(key, loaded);
    }
    values = owner.keep(std::move(loaded));
}

void exchange_series(StateArchive& archive, StoredArray& stored) {
    if (archive.is_loading() ? !archive.has("steps") : !stored.series) return;
    Series& series = stored.series ? *stored.series : stored.series.emplace();
    exchange_span(archive, "steps", series.steps, stored);
    archive.value("count", series.count);
    archive.value("not_finite", series.not_finite);
    archive.value("sum", series.sum);
    const bool fits =
        stored.array.type == ElementType::float64 && stored.array.lengths() == ArrayShape{std::ssize(series.steps)};
    archive.require(fits && std::ranges::all_of(series.steps, [](double step) { return std::abs(step) <= 0x1p53; }) &&
                        std::ranges::is_sorted(series.steps),
                    "steps", "they are out of order, or do not fit the array");
}

void exchange_stored(StateArchive& archive, StoredArray& stored) {
    archive.text("name", stored.name);
    archive.text("title", stored.title);
    archive.text("note", stored.note);
    archive.pairs("defaults", stored.defaults);
    archive.pairs("parameters", stored.parameters);
    exchange_facts(archive, stored);
    archive.optional("whole", stored.whole);
    archive.require(stored.whole.value_or(protocol::Totals()).is_sound(), "whole", "a figure is out of range");
    exchange_array(archive, "array", stored.array, stored);
    for (const auto& [key, part] :
         {std::pair{"values", &stored.values}, std::pair{"faces", &stored.faces}, std::pair{"extra", &stored.extra}}) {
        if (archive.is_loading() ? archive.has(key) : part->rank > 0) exchange_array(archive, key, *part, stored);
    }
    exchange_span(archive, "labels", stored.labels, stored);
    exchange_series(archive, stored);
    if (archive.is_loading()) stored.version = StoredArray::new_version();
}

void exchange_moment(StateArchive& archive, History::Moment& moment) {
    struct {
        std::int64_t run, step;
        std::uint32_t count, is_pinned;
    } saved{moment.run, moment.step, static_cast<std::uint32_t>(moment.arrays.size()), moment.is_pinned};
    archive.value("moment", saved);
    archive.require(is_within(static_cast<double>(saved.step), -0x1p53, 0x1p53) && saved.run >= 0, "moment",
                    "its step is out of range");
    std::tie(moment.run, moment.step, moment.is_pinned) = std::tuple(saved.run, saved.step, saved.is_pinned != 0);
    for (std::size_t index = 0; index < saved.count; ++index) {
        StateArchive of_array = archive.within(fmt::format("{}/", index));
        StoredArray& stored = archive.is_loading() ? moment.arrays.emplace_back() : moment.arrays[index];
        exchange_stored(of_array, stored);
        of_array.require(!stored.series, "steps", "a curve has no history");
    }
    KeysAndValues names;
    for (const std::string& name : std::exchange(moment.removed, {})) names.emplace_back("removed", name);
    archive.pairs("names", names);
    for (const auto& [key, name] : names) moment.removed.push_back(name);
}

void exchange_history(StateArchive archive, History& history) {
    if (archive.lacks("count")) return;
    std::uint64_t count = history.moments().size();
    archive.value("count", count);
    for (std::size_t index = 0; index < count; ++index) {
        StateArchive of_moment = archive.within(fmt::format("{}/", index));
        History::Moment moment = archive.is_loading() ? History::Moment() : history.moments()[index];
        exchange_moment(of_moment, moment);
        if (!archive.is_loading()) continue;
        const History::Moment& last = history.moments().empty() ? moment : history.moments().back();
        of_moment.require(std::pair(last.run, last.step) <= std::pair(moment.run, moment.step), "moment",
                          "it is out of order");
        history.append(std::move(moment));
    }
    if (archive.is_loading() ? !archive.has("bad/name") : !history.bad_value()) return;
    BadValue bad = history.bad_value().value_or(BadValue());
    archive.text("bad/name", bad.name);
    archive.text("bad/within", bad.within);
    archive.value("bad/step", bad.step);
    archive.vector("bad/index", bad.index);
    if (archive.is_loading()) history.set_bad_value(std::move(bad));
}

bool is_one_number(const StoredArray& stored) {
    return stored.kind == ArrayKind::plot && stored.array && stored.array.count() == 1;
}

void add_number(client::Curve& curve, const StoredArray& stored) {
    const std::int64_t step = curve.samples().empty() ? 0 : curve.samples().back().step + 1;
    curve.add(client::Curve::sample_of(step, load_scalar<double>(stored.array.type, stored.array.data)));
}

void show_curve(StoredArray& stored, const client::Curve& curve) {
    std::vector<double> steps, values;
    for (const client::Curve::Sample& sample : curve.samples()) {
        steps.push_back(static_cast<double>(sample.step));
        values.push_back(sample.value);
    }
    const client::Curve::Totals& totals = curve.totals();
    const std::int64_t count = std::ssize(values);
    stored.array = ArrayView::dense(stored.keep(std::move(values)).data(), ElementType::float64, {count});
    stored.series = Series{stored.keep(std::move(steps)), nullptr, static_cast<std::int64_t>(totals.count),
                           static_cast<std::int64_t>(totals.not_finite), totals.sum};
}

}  // namespace

void exchange_array(StateArchive& archive, const std::string& key, ArrayView& array, StoredArray& owner) {
    // The element type, then the shape.
    std::vector<std::int64_t> layout = array.lengths();
    layout.insert(layout.begin(), static_cast<std::int64_t>(array.type));
    archive.vector(key + "/layout", layout);
    std::span<const std::byte> bytes(array.data, array.bytes());
    exchange_span(archive, key, bytes, owner);
    if (!archive.is_loading()) return;
    archive.require(
        !layout.empty() && layout.size() <= ArrayView::max_rank + 1 && layout[0] >= 0 && layout[0] < element_type_count,
        key, "it describes no array");
    const auto type = static_cast<ElementType>(layout[0]);
    const ArrayShape shape(layout.begin() + 1, layout.end());
    // A double cannot overflow, and is exact for all that fits in memory.
    auto size = static_cast<double>(size_of(type)), reach = size;
    for (const std::int64_t length : shape) {
        size *= length < 0 ? NAN : static_cast<double>(length);
        reach *= static_cast<double>(std::max<std::int64_t>(length, 1));
    }
    archive.require(size == static_cast<double>(bytes.size()) && reach < 0x1p53, key,
                    "its elements do not fit its shape");
    array = ArrayView::dense(bytes.empty() ? nullptr : bytes.data(), type, shape);
}

void ArrayDocument::exchange_state(StateArchive& archive) {
    auto count = static_cast<std::uint32_t>(store.size());
    archive.value("count", count);
    archive.require(count <= max_stored_arrays, "count", "it counts too many arrays");
    store.resize(count);
    for (std::size_t index = 0; index < count; ++index) {
        StateArchive of_array = archive.within(fmt::format("{}/", index));
        exchange_stored(of_array, store[index]);
        archive.require(find_array(store, store[index].name) == &store[index], "name", "two arrays have one name");
    }
    if (archive.is_loading() || !history.moments().empty() || history.bad_value())
        exchange_history(archive.within("history/"), history);
}

void ArrayDocument::continue_from(const Document& earlier) {
    constexpr std::size_t curve_capacity = std::size_t{1} << 19;
    const auto& last = dynamic_cast<const ArrayDocument&>(earlier);
    for (StoredArray& stored : store) {
        const StoredArray* before = find_array(last.store, stored.name);
        if (before == nullptr) continue;
        const auto curve = last.curves_.find(stored.name);
        if (before->version == stored.version) {
            if (curve != last.curves_.end()) curves_.insert(*curve);
            stored = *before;
        } else if (is_one_number(stored) && (curve != last.curves_.end() || is_one_number(*before))) {
            client::Curve numbers = curve != last.curves_.end() ? curve->second : client::Curve(curve_capacity);
            if (curve == last.curves_.end()) add_number(numbers, *before);
            add_number(numbers, stored);
            show_curve(stored, numbers);
            curves_.emplace(stored.name, std::move(numbers));
        } else if (before->kind == stored.kind && before->array.type == stored.array.type &&
                   before->array.lengths() == stored.array.lengths() && before->facts.axes == stored.facts.axes) {
            stored.defaults = before->defaults;
            stored.facts.usual_range = before->facts.usual_range;
            stored.facts.bulk_low = before->facts.bulk_low;
            stored.facts.opaque = before->facts.opaque;
        }
    }
}

}  // namespace warpglass
