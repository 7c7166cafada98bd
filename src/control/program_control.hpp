#pragma once

#include "control/engine_host.hpp"
#include "control/unsaved_work.hpp"
#include "recording/screenshots.hpp"
#include "scenes/arrays/scene.hpp"

namespace warpglass {

// The window's side of a running program. Each frame takes the GPU from that program, so this says when one is due.
class ProgramControl {
public:
    ProgramControl(EngineHost& host, UnsavedWork& work) : host_(host), work_(work) {}

    // Null unless the scene's arrays come from a program.
    ProgramSource* source() const;
    // It is still running, and still ours to watch.
    bool is_attached() const;
    // The scene has been replaced.
    void follow_scene();

    // Takes what the program has sent. Returns true if a frame is due, and otherwise waits a few milliseconds.
    // `is_wanted` says that the user waits for one too.
    bool await_frame(bool is_wanted);
    // Returns true if there is something new to draw.
    bool begin_frame(bool is_paused);
    void end_frame();
    // In place of those two, while nobody can see the window.
    void skip_frame();
    // While a benchmark reads the arrays.
    void keep_in_touch();
    // The viewer has paused itself after a failure, which must not hold the program.
    void ignore_pause() { is_paused_ = true; }

private:
    void poll();

    EngineHost& host_;
    UnsavedWork& work_;
    ProgramScreenshots screenshots_;
    bool is_paused_ = false;
    bool has_told_of_end_ = false;
    bool has_undrawn_change_ = false;
    Stopwatch since_frame_;
    double credit_ms_ = 0;  // The time that was not spent on frames, for one that comes early.
};

}  // namespace warpglass
