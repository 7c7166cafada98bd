#include "store/history.hpp"

#include <cmath>
#include <set>
#include <utility>

namespace warpglass {

void History::set_budget(std::size_t bytes) {
    if (std::exchange(budget_, bytes) != bytes) thin();
}

void History::set_pinned(std::size_t index, bool is_pinned) {
    moments_.at(index).is_pinned = is_pinned;
    ++revision_;
}

std::vector<History::Moment>::iterator History::first_after(Time time) {
    return std::ranges::upper_bound(moments_, time, {}, [](const Moment& each) { return Time(each.run, each.step); });
}

History::Moment* History::last_at(Time time) {
    const auto after = first_after(time);
    return after != moments_.begin() && Time(after[-1].run, after[-1].step) == time ? &after[-1] : nullptr;
}

History::Moment& History::moment_for(Time time, bool must_be_new) {
    if (Moment* last = last_at(time); last != nullptr && !must_be_new) return *last;
    return *moments_.insert(first_after(time), {++last_id_, time.first, time.second});
}

void History::put(Moment& moment, StoredArray array) {
    bytes_ += array.bytes();
    const auto same = std::ranges::find(moment.arrays, array.name, &StoredArray::name);
    if (same == moment.arrays.end()) return moment.arrays.push_back(std::move(array));
    bytes_ -= std::exchange(*same, std::move(array)).bytes();
}

void History::add(Store arrays) {
    const auto after_this_run = first_after({latest_.first, INT64_MAX});
    for (const StoredArray& array : arrays) {
        // Names that count their own calls have different steps, and the highest stands for them all.
        if (array.has_arrived()) latest_ = std::max(latest_, Time(array.run, array.step));
        if (!array.has_arrived() && after_this_run != moments_.begin())
            after_this_run[-1].removed.push_back(array.name);
    }
    const Moment* last = last_at(latest_);
    // A ring may have that call already.
    std::erase_if(arrays, [&](const StoredArray& array) {
        return !array.has_arrived() ||
               (last != nullptr && array.step == last->step && std::ranges::count(last->from_rings, array.name) > 0);
    });
    if (arrays.empty()) return;
    const auto is_there = [&](const StoredArray& array) {
        return last != nullptr &&
               (find_array(last->arrays, array.name) != nullptr || std::ranges::count(last->removed, array.name) > 0);
    };
    Moment& moment = moment_for(latest_, std::ranges::any_of(arrays, is_there));
    for (StoredArray& array : arrays) put(moment, std::move(array));
    thin();
}

void History::add_from_ring(StoredArray array, std::uint64_t delivery) {
    if (std::exchange(delivery_, delivery) != delivery) {
        for (Moment& moment : moments_) moment.from_rings.clear();
        ring_bytes_ = ring_moments_ = 0;
    }
    const Moment* last = last_at({array.run, array.step});
    Moment& moment =
        moment_for({array.run, array.step}, last != nullptr && std::ranges::count(last->from_rings, array.name) > 0);
    ring_moments_ += moment.from_rings.empty() ? 1 : 0;
    ring_bytes_ += array.bytes();
    moment.from_rings.push_back(array.name);
    put(moment, std::move(array));
    thin();
}

void History::set_bad_value(BadValue value) {
    bad_value_ = std::move(value);
    ++bad_values_;
    ++revision_;
}

void History::append(Moment moment) {
    moment.id = ++last_id_;
    latest_ = {moment.run, moment.step};
    for (const StoredArray& array : moment.arrays) bytes_ += array.bytes();
    moments_.push_back(std::move(moment));
    ++revision_;
}

void History::thin() {
    ++revision_;
    const auto steps_between = [&](std::size_t first, std::size_t last) {
        return moments_[first].run != moments_[last].run
                   ? 0x1p60
                   : static_cast<double>(moments_[last].step - moments_[first].step);
    };
    while (bytes_ - ring_bytes_ > budget_ || moments_.size() - ring_moments_ > max_moments) {
        // The one whose loss leaves the smallest gap. The ends go last, and before them the newest quarter.
        std::optional<std::size_t> chosen;
        std::pair<int, double> least;
        for (std::size_t index = 0; index < moments_.size(); ++index) {
            const Moment& moment = moments_[index];
            if (moment.is_pinned || !moment.from_rings.empty() || moment.id == in_view_) continue;
            const std::pair<int, double> loss =
                index + 1 == moments_.size() ? std::pair(3, 0.0)
                : index == 0                 ? std::pair(2, 0.0)
                             : std::pair(4 * index >= 3 * moments_.size() ? 1 : 0, steps_between(index - 1, index + 1));
            if (!chosen || loss < least) std::tie(chosen, least) = std::tie(index, loss);
        }
        // What must stay has filled the budget, and the newest would have nobody to hand its arrays to.
        if (!chosen || (least.first == 3 && budget_ > 0)) return;
        drop(*chosen);
    }
}

// The next moment takes over the arrays that it has shared.
void History::drop(std::size_t index) {
    const std::vector<std::string>& removed = moments_[index].removed;
    for (StoredArray& array : moments_[index].arrays) {
        const bool is_shared = index + 1 < moments_.size() && std::ranges::count(removed, array.name) == 0 &&
                               find_array(moments_[index + 1].arrays, array.name) == nullptr;
        is_shared ? moments_[index + 1].arrays.push_back(std::move(array)) : void(bytes_ -= array.bytes());
    }
    for (const std::string& name : removed) {
        if (index > 0 && array_at(index - 1, name) != nullptr) moments_[index - 1].removed.push_back(name);
    }
    moments_.erase(moments_.begin() + static_cast<std::ptrdiff_t>(index));
}

std::optional<std::size_t> History::index_of(std::uint64_t id) const {
    const auto found = std::ranges::find(moments_, id, &Moment::id);
    return found == moments_.end() ? std::nullopt : std::optional<std::size_t>(found - moments_.begin());
}

std::size_t History::index_at(std::int64_t step) const {
    std::size_t best = 0;
    for (std::size_t index = 0; index < moments_.size(); ++index) {
        const std::int64_t own = moments_[index].step, nearest = moments_[best].step;
        if (own <= step && (own >= nearest || nearest > step)) best = index;
    }
    return best;
}

Store History::arrays_at(std::size_t index) const {
    std::set<std::string_view> seen;
    Store arrays;
    for (std::size_t count = index + 1; count > 0; --count) {
        const Moment& moment = moments_.at(count - 1);
        if (count <= index) seen.insert(moment.removed.begin(), moment.removed.end());
        for (const StoredArray& array : moment.arrays) {
            if (seen.insert(array.name).second) arrays.push_back(array);
        }
    }
    return arrays;
}

const StoredArray* History::array_at(std::size_t index, std::string_view name) const {
    for (std::size_t count = index + 1; count > 0; --count) {
        const Moment& moment = moments_.at(count - 1);
        if (count <= index && std::ranges::count(moment.removed, name) > 0) break;
        if (const StoredArray* array = find_array(moment.arrays, name)) return array;
    }
    return nullptr;
}

}  // namespace warpglass
