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

    // For one stage of the work, whose reports cover this range of the whole. It must not outlive the whole.
    Progress part(float from, float to) { return {*this, from, to}; }

    // Returns false once cancel() has been called. It is safe in a parallel loop, which must not throw.
    bool try_report(std::size_t done, std::size_t total) {
        return try_report(total == 0 ? 0 : static_cast<float>(done) / static_cast<float>(total));
    }
    // Throws Cancelled once cancel() has been called.
    void report(std::size_t done, std::size_t total) {
        if (!try_report(done, total)) throw Cancelled();
    }

    float fraction() const { return fraction_; }
    void cancel() { cancelled_ = true; }

    // False for unwatched() and its parts, for which work need not be split up.
    bool is_watched() const;

private:
    Progress(Progress& whole, float from, float to) : whole_(&whole), from_(from), to_(to) {}

    bool try_report(float fraction) {
        if (whole_ != nullptr) return whole_->try_report(from_ + (to_ - from_) * fraction);
        fraction_.store(fraction, std::memory_order_relaxed);
        if (listener_ && std::this_thread::get_id() == watcher_) listener_(*this);
        return !cancelled_;
    }

    Progress* whole_ = nullptr;
    float from_ = 0;
    float to_ = 1;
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

inline bool Progress::is_watched() const {
    return whole_ != nullptr ? whole_->is_watched() : this != &unwatched();
}

}  // namespace warpglass
