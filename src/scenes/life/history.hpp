#pragma once

#include <deque>

#include "scenes/life/world.hpp"

namespace warpglass::life {

// The states that edits and runs have replaced. The oldest go when they fill their share of the device's memory.
class History {
public:
    // The world must outlive this, and is kept as it is now for rewind_for().
    History(World& world, Device device);

    // Makes a change that undo() takes back. Returns false if the world is too large for that.
    bool record(const std::function<void()>& change);

    bool can_undo() const { return !undo_.empty(); }
    bool can_redo() const { return !redo_.empty(); }
    void undo() { swap_with(undo_, redo_); }
    void redo() { swap_with(redo_, undo_); }

    // Restores the latest state from no later than this generation, as a change. Throws InputError if there is none.
    void rewind_for(std::int64_t generation);

private:
    using Snapshots = std::deque<World::Snapshot>;  // newest last

    void swap_with(Snapshots& from, Snapshots& to);

    World* world_;
    std::size_t max_bytes_;
    std::optional<World::Snapshot> start_;
    Snapshots undo_, redo_;
};

}  // namespace warpglass::life
