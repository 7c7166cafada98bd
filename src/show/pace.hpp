#pragma once

#include "show/protocol.hpp"

namespace warpglass::client {

// Divides the share of the program's time between the viewer's frames and further copies. A copy costs microseconds and
// a frame a millisecond, so many more passes are copied than drawn, and the last one is seldom missing.
class Pace {
public:
    static constexpr double default_share = 0.06;
    static constexpr double unwatched_share = 0.008;  // which leaves room for errors in the costs within 1%
    static constexpr double shortest_adaptive_interval = 1.0 / 60;
    // The seconds of copying that can be spent at once, so that a short script skips nothing.
    static constexpr double allowance = 0.2;

    double share = default_share;
    double fps = 0;           // 0 adapts to the share
    double pass_cost = 0;     // the seconds that the copies of one pass take from the program
    double frame_cost = 0;    // and those that the viewers' frame takes
    double number_share = 0;  // of the program's time that its numbers take, none of which is skipped

    static bool is_share(double value) { return value >= protocol::min_share && value <= 1; }
    static bool is_fps(double value) {
        return value == 0 || (value >= protocol::min_fps && value <= protocol::max_fps);
    }

    // The seconds between frames.
    double interval() const {
        if (fps != 0) return 1 / fps;
        const double at_whole_share = (pass_cost + frame_cost) / (array_share() * (1 - least_for_copies));
        const double wanted = std::clamp(smooth_interval, at_whole_share, at_whole_share / usual_part);
        return std::clamp(wanted, shortest_adaptive_interval, 1 / protocol::min_fps);
    }

    // The seconds that may now be spent on copies besides those for frames. It is negative after a dear one.
    double credit(double now, bool is_watched) {
        const double left = usual_part * array_share() - (pass_cost + frame_cost) / interval();
        const double rate = is_watched ? std::max(left, usual_part * array_share() * least_for_copies)
                                       : std::min(share, unwatched_share);
        credit_ = std::min(allowance, credit_ + rate * (now - credit_time_));
        credit_time_ = now;
        return credit_;
    }
    void spend(double seconds) { credit_ -= seconds; }
    void renew_allowance() { credit_ = allowance_left_ = allowance; }

    // Unlike the credit, the starting allowance pays for every copy and does not grow back.
    bool has_starting_allowance() const { return allowance_left_ > 0; }
    void use_starting_allowance(double seconds) { allowance_left_ -= seconds; }

private:
    static constexpr double least_for_copies = 0.125;
    // The rest of the share is spent only where frames would otherwise be further apart than the smooth interval.
    static constexpr double usual_part = 2.0 / 3, smooth_interval = 1.0 / 22;

    // Numbers come first, but the pictures must still move.
    double array_share() const { return std::max(share - number_share, share / 2); }

    double credit_ = allowance, allowance_left_ = allowance;
    double credit_time_ = 0;
};

}  // namespace warpglass::client
