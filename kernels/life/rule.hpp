#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warpglass::life {

// A 3x3 block of cells as nine bits, from the north-west corner (256) in reading order to the south-east one (1).
inline constexpr int block_count = 512;
inline constexpr unsigned centre_bit = 16;

// Whether the centre of each block is alive next.
using BlockTable = std::bitset<block_count>;

// The neighbours among a block's bits. The hexagonal grid is a square one without its north-east and south-west.
inline constexpr unsigned moore_bits = 0b111'101'111;
inline constexpr unsigned hexagonal_bits = 0b110'101'011;
inline constexpr unsigned von_neumann_bits = 0b010'101'010;

// Bit n: a cell with n live neighbours is born, or survives. The default is Conway's rule.
struct Counts {
    std::uint16_t birth = 0b1000;
    std::uint16_t survival = 0b1100;

    bool operator==(const Counts&) const = default;
};

BlockTable table_of(Counts counts, unsigned neighbours = moore_bits);
// Nothing if the table depends on more than the number of these neighbours.
std::optional<Counts> counts_of(const BlockTable& table, unsigned neighbours = moore_bits);

// Birth and survival by the number of live cells within a range.
struct LargerThanLife {
    static constexpr int max_range = 16;

    enum class Outline { moore, von_neumann, circular };

    struct Limits {
        int min, max;

        bool operator==(const Limits&) const = default;
    };

    // How far the neighbourhood reaches up and down, in the column this far from its middle.
    int half_height(int offset) const;
    // With the middle cell.
    int area() const;
    bool operator==(const LargerThanLife&) const = default;

    int range;
    Outline shape;
    bool counts_middle;
    Limits birth, survival;
};

struct Rule {
    static constexpr int max_states = 256;

    int range() const { return larger ? larger->range : 1; }
    // A cell is born with no live neighbour.
    bool fills_empty_space() const { return larger ? larger->birth.min == 0 : table[0]; }
    bool operator==(const Rule&) const = default;

    BlockTable table = table_of({});
    int states = 2;  // Above 2, a cell that fails to survive passes through states 2, 3, ... first.
    std::optional<LargerThanLife> larger{};  // in place of the table
};

// Reads the notations in docs/scenes.md. Throws InputError, naming the rule, for anything else.
Rule parse_rule(std::string_view text);

// The spelling that Golly uses, in the simplest notation that has the rule.
std::string to_string(const Rule& rule);

}  // namespace warpglass::life
