#include "control/program_control.hpp"

#include <algorithm>

#include "opening/watching.hpp"

namespace warpglass {
namespace {

constexpr double input_interval_ms = 1000.0 / 60;
constexpr double idle_interval_ms = 250;
constexpr int timing_period = 6;

}  // namespace

ProgramSource* ProgramControl::source() const {
    return host_.engine() != nullptr ? watched_program(*host_.engine()) : nullptr;
}

bool ProgramControl::is_attached() const {
    return source() != nullptr && source()->is_attached();
}

void ProgramControl::follow_scene() {
    if (source() == nullptr) screenshots_.finish_films();
    is_paused_ = has_told_of_end_ = false;
    // The marks of a timed frame take turns on the GPU from the program.
    host_.engine()->time_stages(true, source() != nullptr ? timing_period : 1);
    if (source() != nullptr) source()->set_paused(false);
}

void ProgramControl::poll() {
    has_undrawn_change_ |= host_.engine()->arrays()->poll();
    if (screenshots_.serve(*host_.engine())) work_.restart(*host_.engine());
    if (!is_attached() && !std::exchange(has_told_of_end_, true))
        host_.tell(source()->feed().problem() + "; its last pictures stay",
                   source()->feed().state() != Feed::State::ended);
}

bool ProgramControl::await_frame(bool is_wanted) {
    constexpr double look_ms = 4;
    if (!host_.attempt([&] { poll(); }) || !is_attached()) return true;
    const double interval = 1000 * source()->feed().figures().interval, age = since_frame_.milliseconds();
    double wait = std::max(idle_interval_ms, std::min(interval, 4 * idle_interval_ms)) - age;
    if (!host_.engine()->is_still()) wait = std::min(wait, 1.5 * interval - age);
    if (has_undrawn_change_) wait = std::min(wait, interval - credit_ms_ - age);
    if (is_wanted) wait = std::min(wait, input_interval_ms - age);
    if (wait > 0) source()->feed().wait(std::min(wait, look_ms) / 1000);
    return wait <= 0;
}

bool ProgramControl::begin_frame(bool is_paused) {
    if (source() == nullptr) return false;
    if (std::exchange(is_paused_, is_paused) != is_paused) source()->set_paused(is_paused);
    poll();
    const double interval = 1000 * source()->feed().figures().interval;
    credit_ms_ = std::clamp(credit_ms_ + since_frame_.lap() - 0.95 * interval, 0.0, interval);
    return has_undrawn_change_;
}

void ProgramControl::end_frame() {
    has_undrawn_change_ = false;
    if (!is_attached()) return;
    host_.attempt([&] {
        host_.engine()->finish();
        source()->feed().note_drawn(protocol::share_lost_during_frame * since_frame_.milliseconds() / 1000);
    });
}

void ProgramControl::skip_frame() {
    if (source() != nullptr) host_.attempt([&] { begin_frame(is_paused_); });
    has_undrawn_change_ = false;
}

void ProgramControl::keep_in_touch() {
    if (source() != nullptr) host_.attempt([&] { host_.engine()->arrays()->poll(true); });
}

}  // namespace warpglass
