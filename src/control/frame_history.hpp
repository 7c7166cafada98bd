#pragma once

#include <deque>
#include <vector>

#include "engine/stages.hpp"
#include "warpglass/interop/mode.hpp"

namespace warpglass {

// Recent frames, summed up a few times a second so that the figures can be read.
class FrameHistory {
public:
    struct Summary {
        double frame_ms = 0;
        double fps = 0;
        double low_fps = 0;  // of the slowest 1% of frames
        StageTimes stages{};
    };

    enum class Mark { none, mode, scene };

    struct Point {
        float milliseconds = 0;  // the mean over a thirtieth of a second or more
        Mark mark = Mark::none;  // what changed just before it
        Mode mode{};             // the new one
    };

    // Returns true when the summary is new.
    bool add_frame(double frame_ms);
    void add_stages(const StageTimes& times);
    // After a change that makes the old frames a poor guide. The graph stays, so that the change shows in it.
    void restart(Mark mark, Mode mode = {});

    const Summary& summary() const { return summary_; }
    // Oldest first.
    const std::deque<Point>& graph() const { return graph_; }
    static constexpr std::size_t graph_points = 180;

private:
    struct Mean {
        double sum = 0;
        int count = 0;
    };

    void summarise();

    Summary summary_;
    std::deque<double> frames_;
    std::deque<Point> graph_;
    Point next_point_;
    Mean graph_point_;
    Mean period_;
    StageTimes stage_sums_;
    int staged_frames_ = 0;
    int frames_to_skip_ = 0;
};

}  // namespace warpglass
