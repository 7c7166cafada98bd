#pragma once

#include <atomic>
#include <cstddef>

#include "compute/error.hpp"

namespace warpglass::io {

struct Cancelled : Error {
    Cancelled() : Error("cancelled") {}
};

// How far a long read has come. One thread reports, and another watches and may cancel.
class Progress {
public:
    // Throws Cancelled once cancel() has been called.
    void report(std::size_t done, std::size_t total) {
        if (cancelled_) throw Cancelled();
        fraction_.store(total == 0 ? 0 : static_cast<float>(done) / static_cast<float>(total),
                        std::memory_order_relaxed);
    }

    float fraction() const { return fraction_; }
    void cancel() { cancelled_ = true; }

private:
    std::atomic<float> fraction_ = 0;
    std::atomic<bool> cancelled_ = false;
};

}  // namespace warpglass::io
