#include "control/program_control.hpp"

#include <algorithm>

#include "engine/watching.hpp"

namespace warpglass {
namespace {

constexpr double input_interval_ms = 1000.0 / 60;
constexpr double idle_interval_ms = 250;
constexpr int timing_period = 6;
// Two switches of the GPU between processes, and a round trip between CUDA and OpenGL. Measured on an H200.
constexpr double switch_cost_ms = 1;

}  // namespace

ProgramScene* ProgramControl::scene() const {
    return host_.engine() != nullptr ? watched_program(*host_.engine()) : nullptr;
}

bool ProgramControl::is_attached() const {
    return scene() != nullptr && scene()->feed().state() == Feed::State::attached;
}

void ProgramControl::follow_scene() {
    is_paused_ = has_told_of_end_ = false;
    draw_ms_.clear();
    // The marks of a timed frame take turns on the GPU from the program.
    host_.engine()->time_stages(true, scene() != nullptr ? timing_period : 1);
    if (scene() != nullptr) scene()->set_paused(false);
}

void ProgramControl::poll() {
    const ProgramScene::News news = scene()->poll();
    if (undrawn_.arrays == 0) since_news_.lap();
    undrawn_.arrays += news.arrays;
    undrawn_.numbers += news.numbers;
    serve_screenshots(*host_.engine());
    if (!is_attached() && !std::exchange(has_told_of_end_, true))
        host_.tell(scene()->feed().problem() + "; its last pictures stay",
                   scene()->feed().state() != Feed::State::ended);
}

bool ProgramControl::await_frame(bool is_wanted) {
    constexpr double look_ms = 4;
    if (!host_.attempt([&] { poll(); }) || !is_attached()) return true;
    const double interval = 1000 * scene()->feed().figures().interval, age = since_frame_.milliseconds();
    // The arrays of one step come one after another, and one frame should show them all.
    const auto flowing = std::ranges::count_if(scene()->arrays(), [](const program::ShownArray* array) {
        return array->has_arrived() && !array->source().is_number && !array->is_frozen;
    });
    const double grace = undrawn_.arrays >= flowing ? 0 : std::min(interval / 4, look_ms) - since_news_.milliseconds();

    double wait = std::max(idle_interval_ms, std::min(interval, 4 * idle_interval_ms)) - age;
    // While arrays come, these ride along in their frames.
    if (undrawn_.numbers > 0 || !scene()->is_still()) wait = std::min(wait, 1.5 * interval - age);
    if (undrawn_.arrays > 0) wait = std::min(wait, std::max(interval - credit_ms_ - age, grace));
    if (is_wanted) wait = std::min(wait, input_interval_ms - age);
    if (wait > 0) scene()->feed().wait(std::min(wait, look_ms) / 1000);
    return wait <= 0;
}

bool ProgramControl::begin_frame(bool is_paused) {
    if (scene() == nullptr) return false;
    if (std::exchange(is_paused_, is_paused) != is_paused) scene()->set_paused(is_paused);
    poll();
    const double interval = 1000 * scene()->feed().figures().interval;
    credit_ms_ = std::clamp(credit_ms_ + since_frame_.lap() - 0.95 * interval, 0.0, interval);
    return undrawn_.arrays + undrawn_.numbers > 0;
}

void ProgramControl::end_frame() {
    const ProgramScene::News drawn = std::exchange(undrawn_, {});
    if (scene() == nullptr || drawn.arrays + drawn.numbers == 0) return;
    host_.attempt([&] {
        host_.engine()->finish();
        scene()->feed().note_drawn();
    });
}

void ProgramControl::skip_frame() {
    if (scene() != nullptr) host_.attempt([&] { begin_frame(is_paused_); });
    undrawn_ = {};
}

// A stage may include a turn of the program on the GPU, so the quickest recent frame is the one to go by.
void ProgramControl::add_stages(const StageTimes& times) {
    constexpr std::size_t recent_frames = 16;
    if (!is_attached() || host_.engine()->backend() != Backend::cuda) return;
    draw_ms_.push_back(times[Stage::step] + times[Stage::write] + times[Stage::draw]);
    if (draw_ms_.size() > recent_frames) draw_ms_.pop_front();
    scene()->feed().set_draw_cost((switch_cost_ms + std::ranges::min(draw_ms_)) / 1000);
}

void ProgramControl::keep_in_touch() {
    if (scene() != nullptr) host_.attempt([&] { scene()->poll(true); });
}

}  // namespace warpglass
