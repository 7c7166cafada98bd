#include "scenes/life/history.hpp"

#include <fmt/format.h>

#include "core/input_error.hpp"

namespace warpglass::life {

History::History(World& world, Box& selection, Device device)
    : world_(&world),
      selection_(&selection),
      max_bytes_(std::min(device.free_memory() / 4, std::size_t{2} << 30)),
      start_(capture(max_bytes_ / 4)) {}

std::optional<History::State> History::capture(std::size_t max_bytes) {
    std::optional<World::Snapshot> kept = world_->snapshot(max_bytes);
    return kept ? std::optional(State{std::move(*kept), *selection_}) : std::nullopt;
}

void History::restore(const State& state) {
    world_->restore(state.world);
    *selection_ = state.selection;
}

bool History::record(const std::function<void()>& change) {
    constexpr std::size_t max_steps = 1000;
    std::optional<State> before = capture(max_bytes_);
    change();
    redo_.clear();
    // An undo must not pass over a state that was not kept.
    before ? undo_.push_back(std::move(*before)) : undo_.clear();
    std::size_t bytes = 0;
    for (const State& kept : undo_) bytes += kept.world.rows.bytes();
    for (; bytes > max_bytes_ || undo_.size() > max_steps; undo_.pop_front()) bytes -= undo_.front().world.rows.bytes();
    return !undo_.empty();
}

void History::record_within_change() {
    if (record([] {})) undo_.back().is_within_change = true;
}

void History::undo() {
    while (undo_.size() > 1 && undo_.back().is_within_change) undo_.pop_back();
    swap_with(undo_, redo_);
}

void History::swap_with(States& from, States& to) {
    std::optional<State> replaced = capture(max_bytes_);
    restore(from.back());
    from.pop_back();
    replaced ? to.push_back(std::move(*replaced)) : to.clear();
}

const History::State* History::latest_before(std::int64_t generation) const {
    const auto is_early = [&](const State& kept) { return kept.world.facts.generation <= generation; };
    const auto latest = std::find_if(undo_.rbegin(), undo_.rend(), is_early);
    return latest != undo_.rend() ? &*latest : start_ && is_early(*start_) ? &*start_ : nullptr;
}

bool History::has_change_from(std::int64_t generation) const {
    const State* kept = latest_before(generation);
    return kept != nullptr && (!start_ || kept != &*start_);
}

void History::rewind_for(std::int64_t generation) {
    const State* kept = latest_before(generation);
    if (kept == nullptr)
        throw InputError(fmt::format("no state is kept from generation {} or before; Reset starts again", generation));
    record([&] { restore(*kept); });
}

}  // namespace warpglass::life
