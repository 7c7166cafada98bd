#pragma once

#include <cstdint>
#include <utility>

#include "show/frame_effect.hpp"
#include "show/gpu_context.hpp"

namespace warpglass::client {

// Seconds of the program's own threads, and of its GPU.
struct Cost {
    double host = 0, gpu = 0;

    Cost& operator+=(const Cost& more) { return *this = {host + more.host, gpu + more.gpu}; }
};

// The seconds for which a copy holds up its stream. Timing it there would count the program's own kernels.
double gpu_seconds_of(const Source& source, bool stays_on_gpu);

// Adds up what watching costs. A program that runs ahead of its GPU loses the GPU's time, and has the host's to spare.
// Any other loses the host's, and the GPU's only as far as it waits for the card.
class CostMeter {
public:
    // Of the call in hand. `one_off` is the part of the host's time that went into new slots.
    struct Call {
        double gpu = 0, one_off = 0;
        std::size_t bytes = 0;
    };

    // Shares of the program's time.
    struct Shares {
        double total = 0, numbers = 0;
    };

    void add(const Cost& cost, bool is_number);
    // Since the last time, during which the viewers kept the GPU from a busy program for this share of it.
    Shares take_shares(double now, double viewers_gpu_share);
    double last_taken() const { return last_taken_; }
    // By default as if the program waited for the card, which is the safe thing for the pace to assume.
    double lost_seconds(const Cost& cost, double waited_share = 1) const;

    // Now and then the last copy of a pass is picked, and the start of the next pass finds out whether the GPU has
    // reached it.
    void offer_copy(std::uint64_t call, double now);
    // 0 unless the call of a picked copy is to be looked at now, and the answer given to note_lead().
    std::uint64_t take_picked_copy(double now);
    std::uint64_t picked_call() const { return picked_call_; }
    void note_lead(bool is_ahead);

    FrameEffect frame_effect;
    Call call;
    Cost pass;  // of the copies since the pass began, less what was one-off

private:
    Cost numbers_, arrays_;
    double last_taken_ = protocol::now();
    double ahead_ = 0;  // the share of the time for which the program runs ahead
    std::uint64_t picked_call_ = 0;
    double picked_time_ = 0;
    int leads_noted_ = 0;
};

}  // namespace warpglass::client
