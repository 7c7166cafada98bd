#pragma once

#include "show/frame_queue.hpp"
#include "show/pace.hpp"
#include "show/sample_queue.hpp"

namespace warpglass::client {

// What the client keeps for one name. It is a number or an array at any one time, so one of its queues is idle.
struct Channel {
    std::string name;
    std::uint32_t index = 0;
    std::uint64_t calls = 0;  // since the figures were last worked out
    bool is_current = false;  // its last call was copied
    bool is_number = false;
    double last_call_time = 0;  // only calls that a viewer could have had count
    std::uint64_t last_tick = 0;
    Allowance allowance{};
    std::deque<std::uint64_t> ids{};  // of the latest copied call, and of all before it that may be unfinished
    FrameQueue frames{};
    SampleQueue samples{};

    std::uint64_t first_unfinished() const {
        return std::min(frames.first_unfinished().value_or(UINT64_MAX),
                        samples.first_unfinished().value_or(UINT64_MAX));
    }
};

}  // namespace warpglass::client
