// What the readers of the pattern formats share.
#pragma once

#include "io/lines.hpp"
#include "io/pattern.hpp"

namespace warpglass::io {

struct PatternReader {
    Lines lines;
    Pattern pattern{};
    PatternBuilder cells{};
    // The rule was a History rule, whose odd states are live cells and whose even ones only mark dead cells.
    bool is_history = false;
    bool all_states_live = false;  // The states only colour the cells by their age.
    Place board{};  // The size of a grid in whose middle the cells belong, if the file gives them no place.

    void set_rule(std::string_view text);
    // State 0 adds nothing.
    void add(Place start, std::int64_t length, int state);
    // Takes a whole number, and the blanks after it, off the front of a text.
    std::int64_t take_number(std::string_view& text, std::string_view what) const;
    std::int64_t take_generation(std::string_view& text) const;
    // Two numbers, with blanks or a comma between them.
    Place take_place(std::string_view& text) const;
};

// "x = 3, y = 3"
bool is_rle_header(std::string_view line);
// A line of RLE that could not be a title.
bool is_rle_body(std::string_view line);
// ".O.O" or ".*.*"
bool is_cell_row(std::string_view line);

void read_rle(PatternReader& reader, bool has_header);
void read_mcell(PatternReader& reader);
void read_plaintext(PatternReader& reader);
void read_life_105(PatternReader& reader);
void read_life_106(PatternReader& reader);
void read_macrocell(PatternReader& reader);

}  // namespace warpglass::io
