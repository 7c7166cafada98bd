#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpglass::life {

// A rule on the eight nearest neighbours. The default is Conway's, B3/S23.
struct Rule {
    static constexpr int max_states = 256;

    std::uint16_t birth = 0b1000;     // Bit n: a dead cell with n live neighbours is born.
    std::uint16_t survival = 0b1100;  // Bit n: a live cell with n live neighbours stays alive.
    int states = 2;                   // Above 2, a cell that fails to survive passes through states 2, 3, ... first.

    bool operator==(const Rule&) const = default;
};

// Reads `B3/S23` (either order, any case), `23/3`, `Life`, and the Generations forms `/2/3` and `B2/S/C3`.
// Throws InputError, naming the rule, for anything else.
Rule parse_rule(std::string_view text);

// The spelling that Golly uses: `B3/S23`, or `/2/3` for a Generations rule.
std::string to_string(const Rule& rule);

}  // namespace warpglass::life
