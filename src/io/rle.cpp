#include <optional>

#include "core/in_pieces.hpp"
#include "io/rle_cells.hpp"

namespace warpglass::io {
namespace {

// Generations rules have three parts, and MAP and Larger than Life rules may name their states too.
bool may_have_dying_states(std::string_view rule) {
    return std::ranges::count(rule, '/') + std::ranges::count(rule, '_') >= 2 ||
           rule.find_first_of("cC") != rule.npos || take_word(rule, "map");
}

class RleReader {
public:
    explicit RleReader(PatternReader& reader) : reader_(reader), lines_(reader.lines) {}

    void read(bool has_header) {
        while (lines_.next() && !(has_header ? is_rle_header : is_rle_body)(lines_.line())) read_comment(lines_.line());
        if (has_header) read_header(lines_.line());
        const bool two_states = !reader_.is_history && !may_have_dying_states(reader_.pattern.rule);
        // Golly centres a pattern on a bounded grid, by the size in its header.
        const bool centred = !position_ && !reader_.pattern.grid.empty();
        RunReader runs(
            reader_, centred ? Place{-(stated_.x / 2), -(stated_.y / 2)} : position_.value_or(note_.value_or(Place{})),
            two_states);

        bool ended = !has_header && runs.read(lines_.line());
        while (!ended && lines_.next()) ended = !lines_.line().starts_with('#') && runs.read(lines_.line());
        if (ended) return;
        runs.require_whole_runs();
        // Some whole files lack the '!', so only missing rows show that a file was cut short.
        if (runs.rows() < stated_.y)
            lines_.refuse(fmt::format("the file ends after {} of {} rows, with no '!'", runs.rows(), stated_.y));
    }

private:
    void read_comment(std::string_view line) {
        if (take_word(line, "#cxrle")) {
            while (!line.empty()) {
                if (take_word(line, "pos") && take_word(line, "=")) {
                    position_ = reader_.take_place(line);
                } else if (take_word(line, "gen") && take_word(line, "=")) {
                    reader_.pattern.generation = reader_.take_generation(line);
                } else if (!line.empty()) {
                    line.remove_prefix(1);
                }
            }
        } else if (take_word(line, "#r ") || take_word(line, "#p ")) {
            // Older programs keep the position or the rule here.
            if (line.find_first_not_of("+-0123456789 \t") == line.npos && line.find_first_of(" \t") != line.npos) {
                note_ = reader_.take_place(line);
            } else if (line.find('/') != line.npos && line.find(' ') == line.npos) {
                reader_.set_rule(line);
            }
        }
    }

    void read_header(std::string_view line) {
        for (const auto& [key, side] : {std::pair{"x", &stated_.x}, {"y", &stated_.y}}) {
            if (!take_word(line, key) || !take_word(line, "=")) {
                lines_.refuse("the header must read 'x = WIDTH, y = HEIGHT, rule = RULE'");
            }
            *side = reader_.take_number(line, "a size");
            if (*side < 0 || *side > Pattern::max_side) {
                lines_.refuse(fmt::format("{} = {} is not from 0 to the limit of {}", key, *side, Pattern::max_side));
            }
            take_word(line, ",");
        }
        if (line.empty()) return;
        const std::string_view rest = line;
        if (!take_word(line, "rule") || !take_word(line, "=") || line.empty()) {
            lines_.refuse(fmt::format("the header has {} where 'rule = RULE' belongs", excerpt(rest)));
        }
        reader_.set_rule(line);
    }

    PatternReader& reader_;
    Lines& lines_;
    std::optional<Place> position_, note_;
    Place stated_;
};

// Wraps lines at 70 letters, never inside a run.
class RleWriter {
public:
    explicit RleWriter(std::string head) : text_(std::move(head)), line_start_(text_.size()) {}

    void put(int count, std::string_view symbol) {
        if (count == 0) return;
        const std::string digits = count == 1 ? "" : std::to_string(count);
        if (text_.size() - line_start_ + digits.size() + symbol.size() > 70) {
            text_ += '\n';
            line_start_ = text_.size();
        }
        text_.append(digits).append(symbol);
    }

    std::string finish() && {
        put(1, "!");
        return std::move(text_ += '\n');
    }

private:
    std::string text_;
    std::size_t line_start_;
};

std::string symbol_of(int state, bool two_states) {
    if (two_states) return state == 0 ? "b" : "o";
    if (state == 0) return ".";
    const auto letter = static_cast<char>('A' + (state - 1) % state_letters);
    if (state <= state_letters) return {letter};
    return {static_cast<char>('p' + (state - 1) / state_letters - 1), letter};
}

}  // namespace

bool is_rle_header(std::string_view line) {
    return take_word(line, "x") && take_word(line, "=");
}

bool is_rle_body(std::string_view line) {
    const std::string_view cells = line.substr(0, line.find('!'));
    const auto has = [&](const char* any) { return cells.find_first_of(any) != cells.npos; };
    return cells.find_first_not_of("0123456789boxBOA.$ ") == cells.npos && has("boBOA$") &&
           (cells.size() < line.size() || has("0123456789$"));
}

void read_rle(PatternReader& reader, bool has_header) {
    RleReader(reader).read(has_header);
}

std::string write_rle(const Pattern& pattern, Progress& progress) {
    RleWriter writer(fmt::format("#CXRLE Pos={},{} Gen={}\nx = {}, y = {}, rule = {}{}{}\n", pattern.corner.x,
                                 pattern.corner.y, pattern.generation, pattern.size.width, pattern.size.height,
                                 pattern.rule, pattern.grid.empty() ? "" : ":", pattern.grid));
    const bool two_states = std::ranges::all_of(pattern.runs, [](const CellRun& run) { return run.state == 1; });
    const std::string dead = symbol_of(0, two_states);
    int x = 0;
    int y = 0;
    for_each_index(progress, pattern.runs.size(), [&](std::size_t index) {
        const CellRun& run = pattern.runs[index];
        writer.put(run.y - y, "$");
        writer.put(run.y == y ? run.x - x : run.x, dead);
        writer.put(run.length, symbol_of(run.state, two_states));
        x = run.x + run.length;
        y = run.y;
    });
    return std::move(writer).finish();
}

}  // namespace warpglass::io
