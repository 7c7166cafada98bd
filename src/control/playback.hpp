#pragma once

#include "core/stopwatch.hpp"

namespace warpglass {

// Decides whether a frame is due, and how many steps it takes.
class Playback {
public:
    void step_once();
    // Those that step_once() has asked for, which are then no longer due.
    int take_single_steps();
    // Something may have changed the picture.
    void wake() { since_wake_.lap(); }
    // True once a paused or still scene has been left alone for long enough to show its frame rate.
    bool is_resting(bool scene_is_still) const;
    // A recording needs every frame's full steps, whatever the clock says.
    int steps_due(int steps_per_frame, double frame_ms, bool is_recording, double slow_motion = 1);

    bool paused = false;
    // Holds the simulation to its own pace where frames come faster than sixty a second.
    bool real_time = true;
    // Redraws a paused or still scene flat out, so that its frame rate can be watched.
    bool always_redraw = false;

private:
    Stopwatch since_wake_;
    double steps_owed_ = 0;
    int single_steps_ = 0;
};

}  // namespace warpglass
