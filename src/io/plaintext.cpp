// The formats that spell out each cell: plaintext, Life 1.05 and Life 1.06.
#include "io/pattern_reader.hpp"

namespace warpglass::io {
namespace {

void read_row(PatternReader& reader, Place at) {
    for (const char& letter : reader.lines.line()) {
        if (letter == 'O' || letter == 'o' || letter == '*') {
            reader.add(at, 1, 1);
        } else if (letter != '.') {
            reader.lines.refuse(fmt::format("{} is not a cell: use '.' and 'O' or '*'", excerpt({&letter, 1})));
        }
        ++at.x;
    }
}

// Passes over any title, and returns false if nothing else is left.
bool find_start(Lines& lines, char comment) {
    while (lines.next()) {
        if (lines.line().starts_with(comment) || is_cell_row(lines.line())) return true;
    }
    return false;
}

// Returns false for a line of cells.
bool read_life_comment(PatternReader& reader, std::string_view line) {
    if (take_word(line, "#r ") || take_word(line, "#r\t")) reader.set_rule(line);
    return reader.lines.line().starts_with('#');
}

}  // namespace

bool is_cell_row(std::string_view line) {
    constexpr std::string_view cells = ".Oo*";
    // A mistyped first row, such as ".00." or ".Q.", must not pass for a title.
    const auto others = std::ranges::count_if(line, [&](char c) { return c != '0' && cells.find(c) == cells.npos; });
    if (others > 1 || line.find_first_of(cells) == line.npos) return false;
    return others == 0 || (line.size() > 2 && line.find_first_of(" \t$!b123456789") == line.npos &&
                           (line.find_first_of(cells) == 0 || line.find('.') != line.npos));
}

void read_plaintext(PatternReader& reader) {
    Lines& lines = reader.lines;
    Place at;
    for (bool more = find_start(lines, '!'); more; more = lines.next()) {
        // An empty line is a dead row, once the rows have begun.
        if (lines.line().starts_with('!') || lines.line().starts_with('#') || (lines.line().empty() && at.y == 0))
            continue;
        read_row(reader, at);
        ++at.y;
    }
    if (at.y == 0) lines.refuse("the file ends before its first row of cells");
}

void read_life_105(PatternReader& reader) {
    Lines& lines = reader.lines;
    Place at;
    bool has_rows = false;
    for (bool more = find_start(lines, '#'); more; more = lines.next()) {
        std::string_view line = lines.line();
        if (take_word(line, "#p")) {
            at = line.empty() ? Place{} : reader.take_place(line);
        } else if (!line.empty() && !read_life_comment(reader, line)) {
            read_row(reader, at);
            ++at.y;
            has_rows = true;
        }
    }
    if (!has_rows) lines.refuse("the file ends before its first row of cells");
}

void read_life_106(PatternReader& reader) {
    Lines& lines = reader.lines;
    for (bool more = find_start(lines, '#'); more; more = lines.next()) {
        std::string_view line = lines.line();
        if (line.empty() || read_life_comment(reader, line)) continue;
        reader.add(reader.take_place(line), 1, 1);
        if (!line.empty()) lines.refuse(fmt::format("{} follows the two coordinates", excerpt(line)));
    }
}

}  // namespace warpglass::io
