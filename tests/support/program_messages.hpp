#pragma once

#include <vector>

#include "core/element_type.hpp"
#include "show/protocol.hpp"

namespace warpglass {

inline constexpr std::uint64_t example_slot_bytes = 4096;

// 32x32 floats, which fill slot 1.
inline protocol::Frame example_frame() {
    protocol::Frame frame;
    frame.parts[0] = {1, 0, 1, static_cast<std::uint32_t>(ElementType::float32), 2, {32, 32}, {128, 4}};
    return frame;
}

// A valid conversation. Its third message is the slot.
inline std::vector<std::string> example_messages() {
    using namespace protocol;
    return {encode(Hello{}),
            encode(Name{0, {"u"}}),
            encode(Slot{1, example_slot_bytes, 0}),
            encode(example_frame()),
            encode(Samples{0, 1, INT64_MAX, {{7, 2.5, 2.5, 1, 0}}}),
            encode(protocol::Curve{0, {"a note"}, {}}),
            encode(Skipped{2, 8, 0}),
            encode(Commit{2}),
            encode(Gpu{}),
            encode(Control{0, ControlKind::slider, 0.5, 0, 1, {"rate"}}),
            encode(Status{.interval = 0.1, .share = 0.04}),
            encode(Screenshot{.id = 1, .path = {"/a.png"}}),
            encode(WatchCamera{1, 1, {}, {"u"}}),
            encode(DropSlot{1})};
}

}  // namespace warpglass
