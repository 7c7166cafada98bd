#pragma once

#include <deque>

#include "show/channel.hpp"

namespace warpglass::client {

// Gathers frames into batches, each of which reaches the viewers whole. A new copy replaces its name's frame in the
// open batch. That batch is sealed once for each frame of the viewer, and is published when the GPU has run its copies.
class Batches {
public:
    // Makes it the channel's open frame.
    void add(const std::shared_ptr<Channel>& channel, std::shared_ptr<CopiedCall> frame);
    bool has_open() const { return !open_.empty(); }
    std::uint64_t first_open_call() const { return first_open_call_; }
    bool has_sealed() const { return !sealed_.empty(); }

    // When the next batch should be sealed. It is never, while the GPU is too many batches behind.
    double seal_time() const;
    void seal(double now, double interval);
    // Makes the frames of the finished batches the newest of their channels, and returns whether there were any.
    bool publish(std::uint64_t finished_call, double now);
    // Every copy up to the result has been published, where those up to `finished_call` have run.
    std::uint64_t published(std::uint64_t finished_call) const;

private:
    struct Batch {
        std::vector<std::pair<std::weak_ptr<Channel>, std::shared_ptr<CopiedCall>>> frames;
        std::uint64_t first_call = 0, last_call = 0;
        double seal_time = 0;
    };

    std::vector<std::weak_ptr<Channel>> open_;
    std::uint64_t first_open_call_ = 0;
    std::deque<Batch> sealed_;
    std::size_t most_sealed_ = 2;
    double next_seal_ = 0;
    double delay_ = 0;  // from the sealing of a batch to the end of its copies
};

}  // namespace warpglass::client
