#pragma once

#include <algorithm>
#include <cmath>

namespace warpglass::client {

// Measures how much of a viewer's time on the GPU a program really loses, where it does not run ahead of the card. One
// that waits for each step loses all of it, and one that is bound by its launches none. The passes that a frame may
// have held up are timed against the others.
class FrameEffect {
public:
    // The viewer has been sent a frame, which takes it this long, and the GPU for `gpu_seconds` of that.
    void note_frame(double now, double seconds, double gpu_seconds) {
        frame_end_ = now + seconds;
        frames_gpu_seconds_ += gpu_seconds;
    }

    void note_pass(double start, double end) {
        const double seconds = end - start, usual = free_.count > 0 ? free_.mean() : seconds;
        // A delay may show only in the next pass.
        Times& times = start - usual < frame_end_ ? held_up_ : free_;
        // The end of an epoch is no effect of the viewer's.
        constexpr double longest_delay = 0.01;
        times.seconds += std::min(seconds, 2 * usual + longest_delay);
        times.count += 1;
    }

    // From 0 to 1. Call it about twice a second, since it forgets a little each time.
    double take_share_lost() {
        constexpr double fewest_passes = 4, kept = 0.75;
        if (free_.count >= fewest_passes && held_up_.count >= fewest_passes && frames_gpu_seconds_ > 0)
            share_lost_ =
                std::clamp((held_up_.seconds - held_up_.count * free_.mean()) / frames_gpu_seconds_, 0.0, 1.0);
        for (double* sum : {&free_.seconds, &free_.count, &held_up_.seconds, &held_up_.count, &frames_gpu_seconds_})
            *sum *= kept;
        return share_lost_;
    }

private:
    struct Times {
        double seconds = 0, count = 0;

        double mean() const { return seconds / count; }
    };

    Times free_, held_up_;
    double frame_end_ = -INFINITY, frames_gpu_seconds_ = 0;
    double share_lost_ = 1;
};

}  // namespace warpglass::client
