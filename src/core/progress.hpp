#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <thread>

#include "warpglass/compute/error.hpp"

namespace warpglass {

struct Cancelled : Error {
    Cancelled() : Error("cancelled") {}
};

// How far a long read, start or save has come. The work reports, and whoever watches may cancel.
class Progress {
public:
    Progress() = default;
    // For work on the watcher's own thread: the listener runs at each report that this thread makes. It must not throw.
    explicit Progress(std::function<void(Progress&)> listener) : listener_(std::move(listener)) {}

    // Returns false once cancel() has been called. It is safe in a parallel loop, which must not throw.
    bool try_report(std::size_t done, std::size_t total) {
        fraction_.store(total == 0 ? 0 : static_cast<float>(done) / static_cast<float>(total),
                        std::memory_order_relaxed);
        if (listener_ && std::this_thread::get_id() == watcher_) listener_(*this);
        return !cancelled_;
    }
    // Throws Cancelled once cancel() has been called.
    void report(std::size_t done, std::size_t total) {
        if (!try_report(done, total)) throw Cancelled();
    }

    float fraction() const { return fraction_; }
    void cancel() { cancelled_ = true; }

private:
    std::function<void(Progress&)> listener_;
    std::thread::id watcher_ = std::this_thread::get_id();
    std::atomic<float> fraction_ = 0;
    std::atomic<bool> cancelled_ = false;
};

// For a caller that neither watches nor cancels.
inline Progress& unwatched() {
    static Progress progress;
    return progress;
}

}  // namespace warpglass
