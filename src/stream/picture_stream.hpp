#pragma once

#include <condition_variable>
#include <functional>
#include <thread>

#include "stream/frame_encoder.hpp"
#include "stream/rate_control.hpp"

namespace warpglass::stream {

// On a steady clock.
double seconds_now();

struct EncodedFrame {
    std::uint64_t id = 0;
    Size size;
    std::vector<PixelRect> cards;
    std::vector<Patch> patches;
};

struct StreamFigures {
    double frames_per_second = 0;
    double bytes_per_second = 0;
    double delay = 0;  // the seconds from sending a frame to hearing that it is on screen
};

// The pictures for one tab. A thread of its own encodes the newest whenever the link has room, so that neither the app
// nor another tab ever waits for it. Any thread may make any call.
class PictureStream {
public:
    // `send` is called on that thread.
    PictureStream(GpuJpeg& gpu, std::function<void(EncodedFrame)> send);
    ~PictureStream();

    // The time from which it could send another picture; infinite while the link is full.
    double ready_time();
    // A picture has been started for it.
    void note_capture(double now);
    // The user waits for the next picture, so it need not keep to the pace.
    void hurry();
    void offer(std::shared_ptr<const Picture> picture);

    // Throws InputError for a frame that is not due to be confirmed.
    void confirm(std::uint64_t id, double transfer_seconds);
    // It has failed, or has waited too long for a confirmation.
    bool is_stuck(double max_seconds);
    // Since the last call.
    StreamFigures take_figures();

private:
    void run();

    FrameEncoder encoder_;
    std::function<void(EncodedFrame)> send_;

    std::mutex mutex_;
    std::condition_variable changed_;
    RateControl rate_control_;
    std::shared_ptr<const Picture> newest_;
    bool is_new_ = false, is_stopping_ = false, has_failed_ = false;
    double next_capture_ = 0;
    double figures_time_ = seconds_now(), frames_ = 0, bytes_ = 0;
    std::thread thread_{&PictureStream::run, this};
};

}  // namespace warpglass::stream
