#include "control/undo_history.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "scenes/arrays/document.hpp"

namespace warpglass {
namespace {

bool holds_unsaved_work(const Checkpoint& kept) {
    return !kept.unsaved.empty();
}

}  // namespace

std::size_t Checkpoint::bytes() const {
    std::size_t bytes = 0;
    if (!state) return bytes;
    if (const auto* arrays = dynamic_cast<const ArrayDocument*>(setup.document.get())) {
        for (const StoredArray& stored : arrays->store) bytes += stored.bytes();
        bytes += arrays->history.bytes();
    }
    for (const auto& [name, block] : *state) bytes += block.size();
    return bytes;
}

void UndoHistory::add(Checkpoint replaced) {
    for (Checkpoint& undone : redo_) {
        if (!undone.unsaved.empty()) undo_.push_back(std::move(undone));
    }
    redo_.clear();
    undo_.push_back(std::move(replaced));
    trim();
}

const Checkpoint* UndoHistory::next(Direction direction) const {
    const std::deque<Checkpoint>& side = direction == Direction::undo ? undo_ : redo_;
    return side.empty() ? nullptr : &side.back();
}

void UndoHistory::move(Direction direction, std::optional<Checkpoint> replaced) {
    const bool undoes = direction == Direction::undo;
    (undoes ? undo_ : redo_).pop_back();
    if (replaced) (undoes ? redo_ : undo_).push_back(std::move(*replaced));
}

const Checkpoint* UndoHistory::find_unsaved() const {
    for (const std::deque<Checkpoint>* side : {&undo_, &redo_}) {
        const auto found = std::find_if(side->rbegin(), side->rend(), holds_unsaved_work);
        if (found != side->rend()) return &*found;
    }
    return nullptr;
}

void UndoHistory::put_unsaved_next() {
    for (std::deque<Checkpoint>* side : {&undo_, &redo_}) {
        const auto found = std::find_if(side->rbegin(), side->rend(), holds_unsaved_work);
        if (found == side->rend()) continue;
        Checkpoint unsaved = std::move(*found);
        side->erase(std::next(found).base());
        return undo_.push_back(std::move(unsaved));
    }
}

void UndoHistory::trim() {
    constexpr int max_count = 10;
    constexpr std::size_t max_bytes = std::size_t{512} << 20;
    int count = 0;
    std::size_t bytes = 0;
    for (auto older = undo_.end(); older != undo_.begin();) {
        if (!(--older)->unsaved.empty()) continue;
        bytes += older->bytes();
        if (++count > max_count || (count > 1 && bytes > max_bytes)) older = undo_.erase(older);
    }
}

}  // namespace warpglass
