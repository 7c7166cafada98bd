#pragma once

#include <deque>
#include <optional>

#include "engine/stages.hpp"
#include "gl/object.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass {

// Times stages where they run, with CUDA events and GL timer queries. Results are read frames later, never waited for.
class StageTimer {
public:
    // Times one frame in each period.
    explicit StageTimer(const Stream& stream, int period = 1);

    // Each frame marks the start of every stage in order; Stage::swap ends it.
    void mark(Stage stage);
    // The oldest frame not yet taken, if its results have arrived. The swap is the window's to time.
    std::optional<StageTimes> take();

private:
    struct Marks {
        explicit Marks(Device device);

        std::deque<Event> events;         // at the starts of step, map, write, transfer and draw
        std::array<gl::Query, 2> stamps;  // at the starts of draw and swap
    };

    const Stream& stream_;
    std::size_t period_, started_ = 0;
    std::deque<Marks> ring_;
    std::size_t finished_ = 0;
    std::size_t taken_ = 0;
    bool recording_ = false;
};

}  // namespace warpglass
