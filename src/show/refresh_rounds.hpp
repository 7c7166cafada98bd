#pragma once

#include "show/pace.hpp"

namespace warpglass::client {

// Says when the names that no viewer has in sight are copied: each once in a round. A round lasts until its copies have
// taken no more of the time than those of an unwatched program may.
class RefreshRounds {
public:
    static constexpr double shortest_seconds = 1.5;

    // A round begins only with a pass, so that the names of that pass are copied together.
    void note_pass(double now) {
        if (now - start_ < std::max(shortest_seconds, cost_ / Pace::unwatched_share)) return;
        start_ = now;
        cost_ = 0;
    }
    bool is_due(double last_copy_time) const { return last_copy_time < start_; }
    void spend(double seconds) { cost_ += seconds; }

private:
    double start_ = 0, cost_ = 0;
};

}  // namespace warpglass::client
