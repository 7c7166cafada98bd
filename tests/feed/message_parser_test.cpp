#include "feed/message_parser.hpp"

#include <gtest/gtest.h>

#include <random>

#include "core/input_error.hpp"
#include "support/program_messages.hpp"

namespace warpglass {
namespace {

// It knows one name and one slot.
MessageParser greeted_parser() {
    MessageParser parser;
    for (int index = 0; index < 3; ++index) parser.parse(example_messages()[index], index == 2);
    return parser;
}

template <class Message>
std::string fault_in(const Message& message, MessageParser parser = greeted_parser()) try {
    parser.parse(protocol::encode(message), false);
    return "";
} catch (const InputError& error) {
    return error.what();
}

TEST(MessageParser, TakesAValidConversation) {
    MessageParser parser;
    for (const std::string& message : example_messages())
        EXPECT_NO_THROW(parser.parse(message, protocol::decode<protocol::Slot>(message).has_value()));
}

TEST(MessageParser, NamesBothVersionsOfTheProtocol) {
    EXPECT_TRUE(fault_in(protocol::Hello{protocol::magic, 7}, {})
                    .starts_with("the program speaks protocol 7, and this viewer speaks protocol 3"));
}

TEST(MessageParser, RefusesAnArrayThatReachesOutsideItsSlot) {
    const auto fault_after = [](auto change) {
        protocol::Frame frame = example_frame();
        change(frame.parts[0]);
        return fault_in(frame);
    };
    EXPECT_EQ(fault_after([](auto&) {}), "");
    EXPECT_NE(fault_after([](auto& array) { array.shape[0] = 33; }), "");
    EXPECT_NE(fault_after([](auto& array) { array.strides[0] = 132; }), "");
    EXPECT_NE(fault_after([](auto& array) { array.strides[1] = -4; }), "");
    EXPECT_NE(fault_after([](auto& array) { array.strides[1] = 2; }), "");
    EXPECT_NE(fault_after([](auto& array) { array.shape[0] = array.shape[1] = INT64_MAX; }), "");
    EXPECT_NE(fault_after([](auto& array) { array.slot = 2; }), "");
    EXPECT_NE(fault_after([](auto& array) { array.offset = 4; }), "");
    EXPECT_EQ(fault_after([](auto& array) { array.offset = 124, array.strides[1] = -4; }), "");
    EXPECT_NE(fault_after([](auto& array) { array.offset = 120, array.strides[1] = -4; }), "");
    EXPECT_EQ(fault_after([](auto& array) { array.shape[0] = 1000, array.strides[0] = 0; }), "");
    EXPECT_EQ(fault_after([](auto& array) { array.shape[0] = 0, array.slot = 0; }), "");
}

TEST(MessageParser, KeepsToTheLimitsOnNames) {
    EXPECT_NE(fault_in(protocol::Name{1, {"two\nlines"}}), "");
    EXPECT_NE(fault_in(protocol::Name{1, {"u"}}), "");
    EXPECT_EQ(fault_in(protocol::Name{255, {"v"}}), "");
    EXPECT_EQ(fault_in(protocol::Name{256, {"last"}}), "the program sent more than 256 names");
    MessageParser parser = greeted_parser();
    parser.parse(protocol::encode(protocol::Name{0, {}}), false);
    EXPECT_EQ(fault_in(example_frame(), parser), "the program sent data with no name");
}

TEST(MessageParser, ADamagedFrameIsRefusedOrLiesWithinItsSlot) {
    std::mt19937 random(3);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    MessageParser parser = greeted_parser();
    const std::vector<std::byte> slot(example_slot_bytes);
    int taken = 0;
    for (int round = 0; round < 20'000; ++round) {
        std::string bytes = protocol::encode(example_frame());
        for (int change = 0; change < 2; ++change) bytes[random() % bytes.size()] = static_cast<char>(random() % 256);
        try {
            const auto message = parser.parse(bytes, false);
            if (!std::holds_alternative<protocol::Frame>(message)) continue;
            const auto& frame = std::get<protocol::Frame>(message);
            const ArrayView view = view_of(frame.parts[0], slot.data(), -1);
            if (frame.parts[0].slot == 0) continue;
            for (const std::int64_t index : {std::int64_t{0}, view.shape[1] - 1, view.count() - 1}) {
                if (index < 0 || index >= view.count()) continue;
                ASSERT_GE(view.at_flat(index), slot.data());
                ASSERT_LE(view.at_flat(index) + size_of(view.type), slot.data() + slot.size());
            }
            ++taken;
        } catch (const InputError&) {
        }
    }
    EXPECT_GT(taken, 100);
}

}  // namespace
}  // namespace warpglass
