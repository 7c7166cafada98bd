#pragma once

#include <map>
#include <variant>
#include <vector>

#include "core/array_view.hpp"
#include "show/protocol.hpp"

namespace warpglass {

using ProgramMessage = std::variant<protocol::Hello, protocol::Goodbye, protocol::Gpu, protocol::Name, protocol::Slot,
                                    protocol::DropSlot, protocol::Frame, protocol::Samples, protocol::Curve,
                                    protocol::Skipped, protocol::Commit, protocol::Control, protocol::Status,
                                    protocol::Screenshot, protocol::WatchCamera, protocol::Kept, protocol::Found>;

// Checks a program's messages against the protocol's limits and against those before them. Every index in a message
// that it returns exists, every text is plain, and every element of an array lies within its slot.
class MessageParser {
public:
    // Throws InputError, which names what is wrong.
    ProgramMessage parse(std::string_view bytes, bool has_descriptor);

private:
    template <std::size_t Index = 0>
    static ProgramMessage decode(std::string_view bytes);

    void check(const protocol::Hello& hello);
    void check(const protocol::Goodbye& /*goodbye*/) {}
    void check(const protocol::Gpu& /*gpu*/) {}
    void check(const protocol::Name& name);
    void check(const protocol::Slot& slot);
    void check(const protocol::DropSlot& drop) { slot_bytes_.erase(drop.id); }
    void check(const protocol::Frame& frame) const;
    void check(const protocol::Kept& kept) const;
    static void check(const protocol::Found& found);
    void check_contents(const protocol::Frame& frame) const;
    void check(const protocol::Array& array) const;
    void check(const protocol::Samples& samples) const;
    void check(const protocol::Curve& curve) const;
    void check(const protocol::Skipped& skipped) const;
    void check(const protocol::Commit& /*commit*/) {}
    void check(const protocol::Control& control);
    static void check(const protocol::Status& status);
    static void check(const protocol::Screenshot& screenshot);
    static void check(const protocol::WatchCamera& camera);
    void expect_named(std::uint64_t index) const;

    bool has_hello_ = false;
    std::array<std::string, protocol::max_names> names_;  // empty for an index that is free
    std::size_t control_count_ = 0;
    std::map<std::uint64_t, std::uint64_t> slot_bytes_;
};

// Throws InputError unless they are whole pairs of plain text.
std::vector<std::pair<std::string, std::string>> parse_parameters(const protocol::ParameterText& text);

// An array that has passed the checks, where its slot's contents lie. That is null for an empty one.
ArrayView view_of(const protocol::Array& array, const std::byte* slot, int device);

}  // namespace warpglass
