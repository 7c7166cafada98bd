#pragma once

#include <deque>
#include <optional>
#include <string>

#include "engine/engine.hpp"

namespace warpglass {

// A scene as it was, in host memory.
struct Checkpoint {
    SceneSetup setup;
    std::optional<SceneState> state{};  // none if only live parameters were replaced
    std::string unsaved{};              // as UnsavedWork describes it

    std::size_t bytes() const;
};

// The scenes that were replaced. One with unsaved work is never dropped.
class UndoHistory {
public:
    enum class Direction { undo, redo };

    // Whatever could have been redone can then be reached by undoing.
    void add(Checkpoint replaced);
    // Null if there is none.
    const Checkpoint* next(Direction direction) const;
    // Takes next() out, and keeps the scene that it replaced for the way back.
    void move(Direction direction, std::optional<Checkpoint> replaced);
    // One that holds unsaved work, on either side; null if none does.
    const Checkpoint* find_unsaved() const;
    // Makes that one the next to undo.
    void put_unsaved_next();

private:
    void trim();

    std::deque<Checkpoint> undo_;  // newest last
    std::deque<Checkpoint> redo_;
};

}  // namespace warpglass
