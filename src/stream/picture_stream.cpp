#include "stream/picture_stream.hpp"

#include <utility>

#include "platform/log.hpp"

namespace warpglass::stream {

double seconds_now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

PictureStream::PictureStream(GpuJpeg& gpu, std::function<void(EncodedFrame)> send)
    : encoder_(gpu), send_(std::move(send)) {}

PictureStream::~PictureStream() {
    {
        const std::lock_guard lock(mutex_);
        is_stopping_ = true;
    }
    changed_.notify_one();
    thread_.join();
}

double PictureStream::ready_time() {
    const std::lock_guard lock(mutex_);
    // A picture that waits for room is replaced, so that it is fresh when it goes.
    return rate_control_.has_room() || is_new_ ? next_capture_ : INFINITY;
}

// Pictures can start only between the app's frames, so one that is late lets the next be early.
void PictureStream::note_capture(double now) {
    const std::lock_guard lock(mutex_);
    if (now >= next_capture_)
        next_capture_ = std::max(next_capture_, now - rate_control_.interval() / 2) + rate_control_.interval();
}

void PictureStream::hurry() {
    const std::lock_guard lock(mutex_);
    next_capture_ = 0;
}

void PictureStream::offer(std::shared_ptr<const Picture> picture) {
    const std::lock_guard lock(mutex_);
    newest_ = std::move(picture);
    is_new_ = true;
    changed_.notify_one();
}

void PictureStream::confirm(std::uint64_t id, double transfer_seconds) {
    const std::lock_guard lock(mutex_);
    rate_control_.note_confirmed(id, transfer_seconds, seconds_now());
    changed_.notify_one();
}

bool PictureStream::is_stuck(double max_seconds) {
    const std::lock_guard lock(mutex_);
    return has_failed_ || rate_control_.longest_wait(seconds_now()) > max_seconds;
}

StreamFigures PictureStream::take_figures() {
    const std::lock_guard lock(mutex_);
    const double now = seconds_now(), elapsed = now - std::exchange(figures_time_, now);
    return {std::exchange(frames_, 0) / elapsed, std::exchange(bytes_, 0) / elapsed, rate_control_.delay()};
}

void PictureStream::run() try {
    constexpr double idle_seconds = 60;
    // Refinements ride along with pictures while those come, or they would take their places on the link.
    constexpr double quiet_seconds = 0.1;
    double last_change = 0;
    std::unique_lock lock(mutex_);
    for (std::uint64_t id = 1; !is_stopping_;) {
        const double now = seconds_now();
        const double refining = std::max(encoder_.next_refinement(), last_change + quiet_seconds) - now;
        if (!rate_control_.has_room() || (!is_new_ && refining > 0)) {
            changed_.wait_for(lock, std::chrono::duration<double>(
                                        rate_control_.has_room() ? std::min(refining, idle_seconds) : idle_seconds));
            continue;
        }
        const bool was_new = std::exchange(is_new_, false);
        const std::shared_ptr<const Picture> picture = newest_;
        const double budget = rate_control_.budget();
        lock.unlock();
        EncodedFrame frame{id, picture->size, picture->cards, encoder_.encode(picture, budget, now)};
        lock.lock();
        if (frame.patches.empty()) continue;
        if (was_new) last_change = now;
        std::size_t bytes = 0;
        for (const Patch& patch : frame.patches) bytes += patch.image.size();
        rate_control_.note_sent(id++, bytes, seconds_now());
        frames_ += 1;
        bytes_ += static_cast<double>(bytes);
        lock.unlock();
        send_(std::move(frame));
        lock.lock();
    }
} catch (const std::exception& error) {
    log_line(std::string("a browser's pictures have stopped: ") + error.what());
    const std::lock_guard lock(mutex_);
    has_failed_ = true;
}

}  // namespace warpglass::stream
