#include "control/playback.hpp"

#include <algorithm>
#include <utility>

namespace warpglass {

void Playback::step_once() {
    paused = true;
    ++single_steps_;
    wake();
}

int Playback::take_single_steps() {
    return std::exchange(single_steps_, 0);
}

bool Playback::is_resting(bool scene_is_still) const {
    constexpr double awake_ms = 700;
    return (paused || scene_is_still) && !always_redraw && single_steps_ == 0 && since_wake_.milliseconds() > awake_ms;
}

int Playback::steps_due(int steps_per_frame, double frame_ms, bool is_recording, double slow_motion) {
    constexpr double nominal_frame_ms = 1000.0 / 60;
    const int single_steps = take_single_steps();
    if (paused) return single_steps;
    const bool follows_clock = (real_time || slow_motion < 1) && !is_recording;
    steps_owed_ += steps_per_frame * std::min(1.0, slow_motion * (follows_clock ? frame_ms / nominal_frame_ms : 1));
    const int steps = static_cast<int>(steps_owed_);
    steps_owed_ -= steps;
    return steps;
}

}  // namespace warpglass
