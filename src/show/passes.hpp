#pragma once

#include <cstdint>

namespace warpglass::client {

// Finds the passes of the program's loop from the order of its calls, so that the arrays of one pass are copied
// together or skipped together.
class Passes {
public:
    // A pass that has been silent for this long is at a breakpoint, or over.
    static constexpr double quiet_seconds = 0.25;

    // What it knows of one name.
    struct Member {
        std::uint64_t rank = 0;  // in the order of first calls
        std::uint64_t last_pass = 0, copied_pass = 0;
    };

    // The program has named a new step.
    void note_step() { has_steps_ = is_over_ = true; }

    // The next call begins a pass.
    void end() { is_over_ = true; }
    // A loop that makes its names anew never repeats one, and its pass would never end.
    void note_removal(const Member& member) {
        constexpr int most_removals = 8;
        if (member.last_pass == pass_) is_over_ |= member.rank == first_rank_ || ++removals_ > most_removals;
    }
    // After a pause, as at a prompt, a call has nothing to do with those before it, unless a step says so.
    void note_pause() { is_over_ |= !has_steps_ && !is_copied(); }

    // Whether a call of this name is the first of a new pass. Then begin() must come before enter().
    bool is_first_of_pass(const Member& member) const {
        if (pass_ == 0 || is_over_ || member.last_pass == pass_) return true;
        // One extra call would otherwise leave every later pass starting in the middle of the loop.
        return !has_steps_ && member.last_pass != 0 && member.last_pass == pass_ - 1 && member.rank < first_rank_;
    }

    void begin(bool is_copied) {
        ++pass_;
        if (is_copied) copied_pass_ = pass_;
        is_over_ = false;
        awaited_ = members_;
        members_ = removals_ = 0;
    }

    void enter(Member& member) {
        if (member.rank == 0) member.rank = ++last_rank_;
        if (members_++ == 0) first_rank_ = member.rank;
        if (member.last_pass != 0 && member.last_pass == pass_ - 1) --awaited_;
        member.last_pass = pass_;
    }

    bool is_copied() const { return copied_pass_ == pass_; }
    // A name that only some passes show could miss every copied one, so it makes up for that at its next call.
    bool is_owed_a_copy(const Member& member) const {
        return member.copied_pass == 0 || member.copied_pass < copied_pass_;
    }
    // The name has been copied, or needs no copy.
    void settle(Member& member) const { member.copied_pass = pass_; }
    // Every name of the pass before has been shown in this one.
    bool is_whole() const { return awaited_ == 0; }

private:
    std::uint64_t pass_ = 0, copied_pass_ = 0;
    std::uint64_t last_rank_ = 0, first_rank_ = 0;
    int members_ = 0, awaited_ = 0, removals_ = 0;
    bool has_steps_ = false, is_over_ = false;
};

}  // namespace warpglass::client
