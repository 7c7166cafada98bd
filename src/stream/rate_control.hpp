#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <deque>

#include "core/input_error.hpp"

namespace warpglass::stream {

// Fits frames to the connection of one tab. Times are in seconds.
//
// With two frames unconfirmed, the rate is two frames for each round trip and transfer, and no queue can grow. The
// page times each transfer, from the frame's small header to its last byte, and frames are sized to keep that short.
class RateControl {
public:
    static constexpr std::size_t max_unconfirmed = 2;
    // A little over 60, so that jitter never leaves a 60 Hz screen without a new frame.
    static constexpr double max_rate = 66;

    bool has_room() const { return unconfirmed_.size() < max_unconfirmed; }
    // The bytes that a frame should have.
    double budget() const { return budget_; }
    // Frames that are evenly spaced do not wait behind each other.
    double interval() const { return std::clamp(delay_ / max_unconfirmed, 1 / max_rate, 0.5); }
    // From sending a frame to hearing that it is on screen.
    double delay() const { return delay_; }
    double longest_wait(double now) const { return unconfirmed_.empty() ? 0 : now - unconfirmed_.front().time; }

    void note_sent(std::uint64_t id, std::size_t bytes, double now) {
        unconfirmed_.push_back({id, static_cast<double>(bytes), now});
    }

    // Throws InputError unless this is the oldest unconfirmed frame.
    void note_confirmed(std::uint64_t id, double transfer, double now) {
        constexpr double wanted_transfer = 0.016, min_budget = 6e3, max_budget = 4e6;
        if (unconfirmed_.empty() || unconfirmed_.front().id != id) throw InputError("it confirmed the wrong frame");
        const Sent sent = unconfirmed_.front();
        unconfirmed_.pop_front();
        delay_ += (std::min(now - sent.time, 2 * delay_ + 0.05) - delay_) / 4;
        // The time of a small frame is mostly noise.
        if (sent.bytes < budget_ / 4 && transfer < 4 * wanted_transfer) return;
        const double fitting = sent.bytes * wanted_transfer / std::max(transfer, wanted_transfer / 4);
        budget_ = std::clamp(budget_ * std::pow(fitting / budget_, 0.25), min_budget, max_budget);
    }

private:
    struct Sent {
        std::uint64_t id;
        double bytes;
        double time;
    };

    std::deque<Sent> unconfirmed_;
    double budget_ = 100e3;
    double delay_ = 0;
};

}  // namespace warpglass::stream
