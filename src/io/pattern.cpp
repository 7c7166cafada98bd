#include "io/pattern.hpp"

#include <charconv>

#include "io/gzip.hpp"
#include "io/pattern_reader.hpp"

namespace warpglass::io {
namespace {

constexpr int max_title_lines = 16;

bool rle_header_follows(Lines lines) {
    for (int ahead = 0; ahead < max_title_lines && lines.next(); ++ahead) {
        if (is_rle_header(lines.line())) return true;
    }
    return false;
}

// "B29" and "Bob!" are valid runs too.
bool could_be_title(std::string_view runs) {
    return runs.find('$') == runs.npos && (runs.find('!') == runs.npos || std::ranges::none_of(runs, is_digit));
}

PatternFormat format_of(Lines lines) {
    bool has_blocks = false;
    PatternFormat unless_more = PatternFormat::none;
    for (int titles = 0; titles <= max_title_lines && lines.next();) {
        std::string_view line = lines.line();
        if (line.find('\0') != line.npos || (line == "!" && unless_more == PatternFormat::bare_rle)) break;
        if (take_word(line, "[m2]")) return PatternFormat::macrocell;
        if (take_word(line, "#mcell")) return PatternFormat::mcell;
        if (take_word(line, "#life")) {
            if (line.starts_with("1.05")) return PatternFormat::life_105;
            if (line.starts_with("1.06")) return PatternFormat::life_106;
        } else if (line.starts_with('#')) {
            has_blocks |= take_word(line, "#p");
        } else if (is_rle_header(line)) {
            return PatternFormat::rle;
        } else if (line.starts_with('!') || is_cell_row(line)) {
            if (rle_header_follows(lines)) return PatternFormat::rle;  // so this is a title or a banner
            return has_blocks ? PatternFormat::life_105 : PatternFormat::plaintext;
        } else if (!line.empty()) {
            if (is_rle_body(line)) unless_more = PatternFormat::bare_rle;
            if (is_rle_body(line) && !could_be_title(line)) break;
            ++titles;
        }
    }
    return unless_more;
}

Pattern read_text(std::string_view text, Progress& progress) {
    PatternReader reader{Lines(text, progress)};
    switch (format_of(reader.lines)) {
        case PatternFormat::rle: read_rle(reader, true); break;
        case PatternFormat::bare_rle: read_rle(reader, false); break;
        case PatternFormat::plaintext: read_plaintext(reader); break;
        case PatternFormat::life_105: read_life_105(reader); break;
        case PatternFormat::life_106: read_life_106(reader); break;
        case PatternFormat::macrocell: read_macrocell(reader); break;
        case PatternFormat::mcell: read_mcell(reader); break;
        case PatternFormat::none:
            reader.lines.refuse(text.empty()
                                    ? "the file is empty"
                                    : "found no RLE, plaintext, Life 1.05, Life 1.06, macrocell or MCell pattern");
    }
    reader.cells.finish(reader.pattern);
    if (const auto [width, height] = reader.board; width > 0 && height > 0) {
        // Golly rounds so.
        reader.pattern.corner.x += (width - reader.pattern.size.width + 1) / 2 - width / 2;
        reader.pattern.corner.y += (height - reader.pattern.size.height + 1) / 2 - height / 2;
    }
    return std::move(reader.pattern);
}

}  // namespace

PatternFormat pattern_format(std::string_view bytes) {
    try {
        return format_of(Lines(is_gzip(bytes) ? gunzip_start(bytes, 1 << 14) : bytes, unwatched()));
    } catch (const InputError&) {
        return PatternFormat::none;
    }
}

Pattern read_pattern(std::string_view bytes, Progress& progress) {
    return read_text(is_gzip(bytes) ? gunzip(bytes, Pattern::max_bytes, progress) : bytes, progress);
}

const char* PatternBuilder::add(Place start, std::int64_t length, int state) {
    if (std::max(std::abs(start.x), std::abs(start.y)) > Pattern::max_number) return "a cell lies past 1e18";
    if (runs_.empty()) anchor_ = low_ = high_ = start;
    const Place low{std::min(low_.x, start.x), std::min(low_.y, start.y)};
    const Place high{std::max(high_.x, start.x + length), std::max(high_.y, start.y + 1)};
    if (high.x - low.x > Pattern::max_side) return "the pattern is wider than the limit of 262144 cells";
    if (high.y - low.y > Pattern::max_side) return "the pattern is higher than the limit of 262144 cells";

    const CellRun run{static_cast<int>(start.x - anchor_.x), static_cast<int>(start.y - anchor_.y),
                      static_cast<int>(length), state};
    if (CellRun* last = runs_.empty() ? nullptr : &runs_.back();
        last != nullptr && last->y == run.y && last->x + last->length == run.x && last->state == state) {
        last->length += run.length;
    } else if (runs_.size() == Pattern::max_runs) {
        return "the pattern has more than the limit of 67108864 runs of cells";
    } else {
        runs_.push_back(run);
    }
    low_ = low;
    high_ = high;
    return nullptr;
}

void PatternBuilder::finish(Pattern& pattern) {
    for (CellRun& run : runs_) {
        run.x += static_cast<int>(anchor_.x - low_.x);
        run.y += static_cast<int>(anchor_.y - low_.y);
    }
    pattern.corner = low_;
    pattern.size = {static_cast<int>(high_.x - low_.x), static_cast<int>(high_.y - low_.y)};
    pattern.runs = std::move(runs_);
}

void PatternReader::set_rule(std::string_view text) {
    constexpr std::size_t longest = 200;
    if (text.size() > longest) lines.refuse(fmt::format("rule {} is not supported", excerpt(text)));
    const std::size_t colon = text.find(':');
    std::string_view rule = trimmed(text.substr(0, colon));
    constexpr std::string_view history = "history";
    std::string_view ending = rule.substr(rule.size() - std::min(rule.size(), history.size()));
    is_history = rule.size() > history.size() && take_word(ending, history);
    if (is_history) rule.remove_suffix(history.size());
    pattern.rule = rule;
    pattern.grid = colon == text.npos ? "" : trimmed(text.substr(colon + 1));
    pattern.rule_line = lines.number();
}

void PatternReader::add(Place start, std::int64_t length, int state) {
    if (is_history) {
        if (state > 5) lines.refuse(fmt::format("state {} of a History rule is not supported", state));
        state %= 2;
    }
    if (all_states_live) state = std::min(state, 1);
    if (state == 0 || length == 0) return;
    if (const char* limit = cells.add(start, length, state)) lines.refuse(limit);
}

std::int64_t PatternReader::take_number(std::string_view& text, std::string_view what) const {
    take_word(text, "+");
    if (text.empty()) lines.refuse(fmt::format("{} is missing", what));
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc::invalid_argument) lines.refuse(fmt::format("{} is not {}", excerpt(text), what));
    const std::string_view digits(text.data(), end);
    if (error != std::errc{} || number > Pattern::max_number || number < -Pattern::max_number) {
        lines.refuse(fmt::format("{} is past the limit of 1e18 for {}", excerpt(digits), what));
    }
    text = trimmed(text.substr(digits.size()));
    return number;
}

std::int64_t PatternReader::take_generation(std::string_view& text) const {
    const std::int64_t generation = take_number(text, "a generation");
    if (generation < 0) lines.refuse("the generation is negative");
    return generation;
}

Place PatternReader::take_place(std::string_view& text) const {
    const std::int64_t x = take_number(text, "an x coordinate");
    take_word(text, ",");
    return {x, take_number(text, "a y coordinate")};
}

}  // namespace warpglass::io
