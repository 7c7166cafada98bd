// Life patterns: RLE, plaintext, Life 1.05, Life 1.06, macrocell and MCell.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/progress.hpp"
#include "warpglass/compute/types.hpp"

namespace warpglass::io {

// Cells side by side in one state: 1 is alive, and 2 and up are dying.
struct CellRun {
    std::int32_t x, y, length, state;

    bool operator==(const CellRun&) const = default;
};

// A place on Golly's plane, where y runs down and a bounded grid starts at (-width / 2, -height / 2).
struct Place {
    std::int64_t x = 0, y = 0;

    bool operator==(const Place&) const = default;
};

struct Pattern {
    static constexpr std::size_t max_bytes = std::size_t{1} << 28;  // of a file, packed or unpacked
    static constexpr std::size_t max_runs = std::size_t{1} << 26;
    static constexpr int max_side = 262144;
    static constexpr std::int64_t max_number = 1'000'000'000'000'000'000;  // of a coordinate or a generation

    std::string rule;           // as the file spells it, or empty
    std::string grid;           // what follows the rule's colon, as in "T64,48"
    std::size_t rule_line = 1;  // for messages about those two
    std::int64_t generation = 0;

    // The smallest box round the cells. Runs count from its corner.
    Place corner;
    Size size;
    std::vector<CellRun> runs;
};

enum class PatternFormat { none, rle, bare_rle, plaintext, life_105, life_106, macrocell, mcell };

// Tells by the content, of which the start will do.
PatternFormat pattern_format(std::string_view bytes);

// Reads any of the formats, gzipped or not. Throws InputError with the line and the cause.
Pattern read_pattern(std::string_view bytes, Progress& progress);

// The runs must be in reading order.
std::string write_rle(const Pattern& pattern, Progress& progress = unwatched());

// Gathers runs anywhere on the plane, and finds their box.
class PatternBuilder {
public:
    // Returns the limit that the run would break, in which case it is left out, or else null.
    [[nodiscard]] const char* add(Place start, std::int64_t length, int state);
    // Moves the runs and their box into a pattern.
    void finish(Pattern& pattern);

private:
    Place anchor_, low_, high_;
    std::vector<CellRun> runs_;  // from the anchor
};

}  // namespace warpglass::io
