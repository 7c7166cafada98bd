#include "scenes/life/history.hpp"

#include <fmt/format.h>

#include "core/input_error.hpp"

namespace warpglass::life {

History::History(World& world, Device device)
    : world_(&world),
      max_bytes_(std::min(device.free_memory() / 4, std::size_t{2} << 30)),
      start_(world.snapshot(max_bytes_ / 4)) {}

bool History::record(const std::function<void()>& change) {
    constexpr std::size_t max_steps = 1000;
    std::optional<World::Snapshot> before = world_->snapshot(max_bytes_);
    change();
    redo_.clear();
    // An undo must not pass over a state that was not kept.
    before ? undo_.push_back(std::move(*before)) : undo_.clear();
    std::size_t bytes = 0;
    for (const World::Snapshot& kept : undo_) bytes += kept.rows.bytes();
    for (; bytes > max_bytes_ || undo_.size() > max_steps; undo_.pop_front()) bytes -= undo_.front().rows.bytes();
    return !undo_.empty();
}

void History::swap_with(Snapshots& from, Snapshots& to) {
    std::optional<World::Snapshot> replaced = world_->snapshot(max_bytes_);
    world_->restore(from.back());
    from.pop_back();
    replaced ? to.push_back(std::move(*replaced)) : to.clear();
}

void History::rewind_for(std::int64_t generation) {
    const auto is_early = [&](const World::Snapshot& kept) { return kept.facts.generation <= generation; };
    const auto latest = std::find_if(undo_.rbegin(), undo_.rend(), is_early);
    const World::Snapshot* kept = latest != undo_.rend() ? &*latest : start_ && is_early(*start_) ? &*start_ : nullptr;
    if (kept == nullptr)
        throw InputError(fmt::format("no state is kept from generation {} or before; Reset starts again", generation));
    record([&] { world_->restore(*kept); });
}

}  // namespace warpglass::life
