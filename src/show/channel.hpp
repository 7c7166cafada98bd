// What the client keeps for one name.
#pragma once

#include <memory>

#include "show/curve.hpp"
#include "show/parameters.hpp"
#include "show/passes.hpp"
#include "show/slot.hpp"

namespace warpglass::client {

// How a call asked to be drawn. A parameter that is a number on the GPU joins it when that copy has run.
struct Appearance {
    Parameters parameters;
    std::string note;
};

// The copy of one call.
struct CopiedCall {
    bool is_on_gpu() const {
        return std::ranges::any_of(slots, [](const auto& slot) { return slot && slot->is_on_gpu(); });
    }

    // It is never shown, and its slots are free again.
    void give_up() {
        slots = {};
        has_failed = true;
    }

    protocol::Frame message;  // without its appearance
    std::array<std::shared_ptr<Slot>, protocol::part_count> slots;
    std::array<std::size_t, protocol::part_count> bytes{};
    std::shared_ptr<Appearance> appearance;
    bool has_failed = false;
};

// It holds numbers or arrays. A name that changes from the one to the other gets a new channel.
struct Channel {
    static constexpr std::size_t curve_capacity = std::size_t{1} << 16;

    std::string name;
    std::uint32_t index = 0;  // in the protocol, where a removed name's is used again
    bool is_number = false;
    std::int64_t calls = 0;
    std::int64_t calls_at_status = 0;
    std::uint64_t appearance_hash = 0;
    std::shared_ptr<Appearance> appearance{};  // of the last call that was copied or kept

    Passes::Member member{};
    bool is_kept = false;        // Its last call had `keep`.
    bool is_wanted = false;      // wants() has said yes, and show() is to follow
    double next_allocation = 0;  // a failed one is not tried again at once
    double next_ring = 0;        // nor is that
    double copy_seconds = 0;     // that its last copy took
    double copied_time = 0;
    std::uint64_t copied_call = 0;
    std::int64_t copied_step = 0;
    protocol::Skipped skipped{};
    std::shared_ptr<CopiedCall> open{};    // the last copy, until its batch is sealed
    std::shared_ptr<CopiedCall> newest{};  // for viewers

    Curve curve{curve_capacity};
    std::shared_ptr<Appearance> curve_appearance{};  // of the last number that has arrived
    std::size_t queued_numbers = 0;

    bool is_behind() const { return skipped.call >= copied_call && skipped.call != 0; }
};

// By their indices, with null for a free one.
using Channels = std::vector<std::shared_ptr<Channel>>;

}  // namespace warpglass::client
