// What the views accept, so that a wrong parameter is refused in the program, whether or not anyone is watching.
// The views declare their parameters with much that the client cannot link, and a test holds the two together.
#pragma once

#include <span>
#include <vector>

#include "show/protocol.hpp"

namespace warpglass::client {

// One bit for each protocol::Kind.
using Kinds = unsigned;

constexpr Kinds bit_of(protocol::Kind kind) {
    return 1U << static_cast<unsigned>(kind);
}

struct ParameterRule {
    enum class Type { real, integer, toggle, text };

    // Whether a value is right, in any letter case that the views take.
    bool accepts(std::string_view value) const;
    // To follow "it must be".
    std::string valid_values() const;

    std::string_view key;
    Kinds kinds;
    Type type = Type::text;
    double min = 0, max = 0;
    std::string_view words{};                           // with spaces between
    bool (*accepts_other)(std::string_view) = nullptr;  // than those words
    std::string_view other_values{};
};

// A key has several rules where it differs between the kinds.
std::span<const ParameterRule> parameter_rules();

// The parts of a text between separators.
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace warpglass::client
