#include "control/next_run.hpp"

#include "opening/watching.hpp"

namespace warpglass {

const Feed* NextRun::feed() const {
    const ProgramSource* source = host_.engine() != nullptr ? watched_program(*host_.engine()) : nullptr;
    if (source == nullptr || source->feed().program().key.empty()) return nullptr;
    const Feed::State state = source->feed().state();
    return state != Feed::State::replaced && state != Feed::State::refused ? &source->feed() : nullptr;
}

bool NextRun::look(client::ViewerKind kind, const std::function<bool()>& make_room) {
    const Feed* shown = feed();
    const int last_pid = std::exchange(pid_, shown != nullptr ? shown->program().pid : 0);
    if (pid_ != last_pid) handover_.reset();
    if (shown == nullptr) return false;
    const bool has_ended = shown->state() != Feed::State::attached;
    if (!handover_ && (has_ended || pid_ != last_pid)) {
        handover_ = client::HandoverLock::take(shown->program().key, kind, client::HandoverLock::Side::viewer);
        // Another run that is there already has a viewer of its own.
        if (handover_ && handover_->other() != 0 && handover_->other() != pid_) handover_.reset();
    }

    const int run = handover_ ? handover_->other() : 0;
    // A killed process may lose its socket before its lock. One that ends well gives up its lock first.
    if (run == 0 || (run == pid_ && shown->state() != Feed::State::ended)) return false;
    if (!has_ended) {
        // The program has either ended since the last frame, or goes on beside the new run.
        host_.attempt([&] {
            if (std::ranges::count(running_programs(), pid_, &RunningProgram::pid) > 0) handover_.reset();
        });
        return false;
    }
    host_.notices().clear();  // They are about the last run.
    // The run may give up waiting meanwhile.
    const bool has_taken_up = make_room() && handover_->other() == run && take_up(run);
    has_taken_up ? void(pid_ = run) : handover_.reset();
    return has_taken_up;
}

bool NextRun::take_up(int pid) {
    host_.attempt(
        [&] { switcher_.replace({.opened = open_next_run(pid, *host_.engine()), .cost_is_accepted = true}); });
    // Where undo has no room for the last run, its pictures stay.
    switcher_.answer(false);
    return feed() != nullptr && feed()->state() == Feed::State::attached;
}

}  // namespace warpglass
