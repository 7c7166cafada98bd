#include "control/frame_history.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace warpglass {
namespace {

constexpr std::size_t frames_for_the_low = 1000;
constexpr double graph_point_ms = 1000.0 / 30;
constexpr double summary_ms = 300;

// The stages run on two queues, so their own times need not add up to the frame. A map waits for the last frame's
// draw, which counts that time twice; and what no stage accounts for is spent around the swap.
void fit_to_frame(StageTimes& stages, double frame_ms) {
    const double excess = std::accumulate(stages.milliseconds.begin(), stages.milliseconds.end(), -frame_ms);
    stages[Stage::swap] = std::max(0.0, -excess);
    stages[Stage::map] -= std::clamp(excess, 0.0, std::min(stages[Stage::map], stages[Stage::draw]));
}

}  // namespace

bool FrameHistory::add_frame(double frame_ms) {
    if (frames_to_skip_ > 0) {
        --frames_to_skip_;
        return false;
    }
    frames_.push_back(frame_ms);
    if (frames_.size() > frames_for_the_low) frames_.pop_front();
    for (Mean* mean : {&graph_point_, &period_}) {
        mean->sum += frame_ms;
        ++mean->count;
    }
    if (graph_point_.sum >= graph_point_ms) {
        next_point_.milliseconds = static_cast<float>(graph_point_.sum / graph_point_.count);
        graph_.push_back(std::exchange(next_point_, {}));
        if (graph_.size() > graph_points) graph_.pop_front();
        graph_point_ = {};
    }
    if (period_.sum < summary_ms) return false;
    summarise();
    return true;
}

void FrameHistory::add_stages(const StageTimes& times) {
    if (frames_to_skip_ > 0) return;
    for (const Stage stage : all_stages) stage_sums_[stage] += times[stage];
    ++staged_frames_;
}

void FrameHistory::restart(Mark mark, Mode mode) {
    if (mark != Mark::none) next_point_ = {0, mark, mode};
    graph_point_ = {};
    frames_.clear();
    period_ = {};
    stage_sums_ = {};
    staged_frames_ = 0;
    frames_to_skip_ = 3;  // they pay for the change itself, and for first uses of shaders and buffers
}

void FrameHistory::summarise() {
    summary_.frame_ms = period_.sum / period_.count;
    summary_.fps = 1000 / summary_.frame_ms;

    std::vector<double> slowest((frames_.size() + 99) / 100);
    std::partial_sort_copy(frames_.begin(), frames_.end(), slowest.begin(), slowest.end(), std::greater());
    summary_.low_fps =
        1000 * static_cast<double>(slowest.size()) / std::accumulate(slowest.begin(), slowest.end(), 0.0);

    for (const Stage stage : all_stages) summary_.stages[stage] = stage_sums_[stage] / std::max(1, staged_frames_);
    fit_to_frame(summary_.stages, summary_.frame_ms);
    period_ = {};
    stage_sums_ = {};
    staged_frames_ = 0;
}

}  // namespace warpglass
