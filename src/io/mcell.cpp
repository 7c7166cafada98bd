// The files of Mirek's Cellebration: one keyword to a line, and the cells as RLE after #L.

#include <array>
#include <utility>

#include "io/rle_cells.hpp"

namespace warpglass::io {
namespace {

struct McellHeader {
    std::string game = "Life";
    std::string rule = "23/3";
    std::size_t game_line = 1, rule_line = 1;
    std::string golly_rule;  // outranks the other two
    Place board;
    bool wraps = false;
    bool has_rule = false;

    bool operator==(const McellHeader&) const = default;

    void read(std::string_view line, const PatternReader& reader) {
        if (take_word(line, "#game")) {
            game = line;
            game_line = reader.lines.number();
        } else if (take_word(line, "#rule")) {
            // A long rule goes on over several lines.
            if (!std::exchange(has_rule, true)) rule.clear();
            rule += line;
            rule_line = reader.lines.number();
        } else if (take_word(line, "#golly")) {
            golly_rule = line;
            game_line = reader.lines.number();
        } else if (take_word(line, "#board")) {
            board.x = reader.take_number(line, "a width");
            take_word(line, "x");
            board.y = reader.take_number(line, "a height");
        } else if (take_word(line, "#wrap")) {
            wraps = reader.take_number(line, "0 or 1") != 0;
        }
    }

    void apply(PatternReader& reader) const {
        constexpr std::array known{"life", "generations", "larger than life"};
        if (golly_rule.empty() && std::ranges::count(known, lower_case(game)) == 0) {
            throw InputError(
                fmt::format("line {}: the game {} is not supported: only Life, Generations and Larger than Life are",
                            game_line, excerpt(game)));
        }
        reader.set_rule(golly_rule.empty() ? rule : golly_rule);
        reader.pattern.rule_line = golly_rule.empty() ? rule_line : game_line;
        if (reader.pattern.grid.empty() && board.x > 0 && board.y > 0)
            reader.pattern.grid = fmt::format("{}{},{}", wraps ? 'T' : 'P', board.x, board.y);
        const std::string plain = lower_case(rule);
        const auto has = [&](const char* part) { return plain.find(part) != plain.npos; };
        reader.all_states_live =
            golly_rule.empty() && (lower_case(game) == known[0] || has(",c0,") || has(",c1,") || has(",c2,"));
    }
};

}  // namespace

void read_mcell(PatternReader& reader) {
    McellHeader header;
    RunReader runs(reader, {}, false, 'a');
    bool has_cells = false;
    while (reader.lines.next()) {
        std::string_view line = reader.lines.line();
        if (take_word(line, "#l")) {
            if (!std::exchange(has_cells, true)) header.apply(reader);
            runs.read(line);
        } else if (!line.empty() && !line.starts_with('#') && has_cells) {
            reader.lines.refuse("cells must follow #L");
        } else if (has_cells) {
            McellHeader later = header;
            later.read(line, reader);
            if (later != header) reader.lines.refuse("the rule and the board must come before the cells");
        } else {
            header.read(line, reader);
        }
    }
    runs.require_whole_runs();
    if (!has_cells) header.apply(reader);
    reader.board = header.board;
}

}  // namespace warpglass::io
