#pragma once

#include <deque>

#include "scenes/life/world.hpp"

namespace warpglass::life {

// The states that edits and runs have replaced. The oldest go when they fill their share of the device's memory.
class History {
public:
    // The world and the selection must outlive this. They are kept as they are now for rewind_for().
    History(World& world, Box& selection, Device device);

    // Makes a change that undo() takes back. Returns false if the world is too large for that.
    bool record(const std::function<void()>& change);
    // Keeps the present state for rewind_for(), as a part of the last change.
    void record_within_change();

    bool can_undo() const { return !undo_.empty(); }
    bool can_redo() const { return !redo_.empty(); }
    void undo();
    void redo() { swap_with(redo_, undo_); }

    // The state that the scene started with does not count, since it holds no edits.
    bool has_change_from(std::int64_t generation) const;
    // Restores the latest state from no later than this generation, as a change. Throws InputError if there is none.
    void rewind_for(std::int64_t generation);

private:
    struct State {
        World::Snapshot world;
        Box selection;
        bool is_within_change = false;
    };

    using States = std::deque<State>;  // newest last

    std::optional<State> capture(std::size_t max_bytes);
    const State* latest_before(std::int64_t generation) const;
    void restore(const State& state);
    void swap_with(States& from, States& to);

    World* world_;
    Box* selection_;
    std::size_t max_bytes_;
    std::optional<State> start_;
    States undo_, redo_;
};

}  // namespace warpglass::life
