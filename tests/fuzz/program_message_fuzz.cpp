#include <vector>

#include "feed/message_parser.hpp"
#include "fuzz.hpp"
#include "support/program_messages.hpp"

// The input changes a valid conversation: three bytes give a place in it, and the byte to put there.
void warpglass::fuzz(std::string_view bytes, Progress& /*progress*/) {
    std::vector<std::string> messages = example_messages();
    for (; bytes.size() >= 3; bytes.remove_prefix(3)) {
        std::string& message = messages[static_cast<unsigned char>(bytes[0]) % messages.size()];
        const std::size_t place = static_cast<unsigned char>(bytes[0]) / messages.size() * 256;
        message[(place + static_cast<unsigned char>(bytes[1])) % message.size()] = bytes[2];
    }
    MessageParser parser;
    std::uint64_t slot_bytes = 0;
    for (const std::string& text : messages) {
        const ProgramMessage message = parser.parse(text, &text == &messages[2]);
        if (const auto* slot = std::get_if<protocol::Slot>(&message)) slot_bytes = slot->bytes;
        const auto* frame = std::get_if<protocol::Frame>(&message);
        if (frame == nullptr) continue;
        for (const protocol::Array& array : frame->parts) {
            if (array.slot == 0) continue;
            __extension__ __int128 first = array.offset,
                                   end = first + size_of(static_cast<ElementType>(array.element_type));
            for (int axis = 0; axis < array.rank; ++axis)
                (array.strides[axis] < 0 ? first : end) += decltype(end){array.strides[axis]} * (array.shape[axis] - 1);
            require(first >= 0 && end <= slot_bytes);
        }
    }
}
