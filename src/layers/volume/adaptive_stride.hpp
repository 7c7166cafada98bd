#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>

#include "warpglass/compute/stream.hpp"

namespace warpglass::volume {

// Spreads the rays out while the user moves the camera, if a full frame would be slow. Only the pointer sets it off, so
// a run without one never depends on the clock.
class AdaptiveStride {
public:
    explicit AdaptiveStride(const Stream& stream) : stream_(stream), start_(stream.device()), end_(stream.device()) {}

    // The least spacing of rays that brings a frame within the budget.
    static int stride_for(double full_milliseconds, double budget) {
        return static_cast<int>(std::clamp(std::ceil(std::sqrt(full_milliseconds / budget)), 1.0, 8.0));
    }

    void camera_moved() { rests_at_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(150); }
    bool moving() const { return std::chrono::steady_clock::now() < rests_at_; }

    // Calls trace(stride). It learns what that took without waiting for it.
    template <class Trace>
    void run(const Trace& trace) {
        if (!moving()) return trace(1);
        if (timed_stride_ != 0 && end_.reached()) {
            full_milliseconds_ = end_.milliseconds_since(start_) * timed_stride_ * timed_stride_;
            timed_stride_ = 0;
        }
        const int stride = stride_for(full_milliseconds_, stream_.is_cuda() ? 16 : 60);
        if (timed_stride_ != 0) return trace(stride);
        start_.record(stream_.handle());
        trace(stride);
        end_.record(stream_.handle());
        timed_stride_ = stride;
    }

private:
    const Stream& stream_;
    Event start_, end_;
    int timed_stride_ = 0;  // of the frame between the events; 0 for none
    double full_milliseconds_ = 0;
    std::chrono::steady_clock::time_point rests_at_{};
};

}  // namespace warpglass::volume
