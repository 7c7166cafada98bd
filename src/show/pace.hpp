#pragma once

#include "show/protocol.hpp"

namespace warpglass::client {

// Says how often arrays are copied. All names share its ticks, so that one frame of the viewer shows them all.
class Pace {
public:
    static constexpr double default_share = 0.04;
    static constexpr double shortest_adaptive_interval = 1.0 / 60;

    double share = default_share;
    double fps = 0;        // 0 adapts to the share
    double copy_cost = 0;  // the seconds that the copies of one tick take from the program
    double draw_cost = 0;  // and those that the viewer's frame takes

    static bool is_share(double value) { return value >= protocol::min_share && value <= 1; }
    static bool is_fps(double value) {
        return value == 0 || (value >= protocol::min_fps && value <= protocol::max_fps);
    }

    double interval() const {
        if (fps != 0) return 1 / fps;
        return std::clamp((copy_cost + draw_cost) / share, shortest_adaptive_interval, 1 / protocol::min_fps);
    }

    // The number of ticks so far.
    std::uint64_t tick(double now) {
        const double length = interval();
        if (const double passed = now - tick_time_; passed >= length) {
            const auto ticks = static_cast<std::uint64_t>(passed / length);
            tick_ += ticks;
            tick_time_ += static_cast<double>(ticks) * length;
        }
        return tick_;
    }

private:
    std::uint64_t tick_ = 0;
    double tick_time_ = 0;
};

// The copies that one name may make: one for each tick, of which a few can be saved up for calls in quick succession.
class Allowance {
public:
    static constexpr std::uint64_t most_saved = 3;

    bool has_any(std::uint64_t tick) const { return used_ < tick; }
    void use(std::uint64_t tick) { used_ = std::min(tick, std::max(used_ + most_saved, tick) - most_saved + 1); }

private:
    std::uint64_t used_ = 0;
};

}  // namespace warpglass::client
