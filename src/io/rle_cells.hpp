#pragma once

#include <utility>

#include "io/pattern_reader.hpp"

namespace warpglass::io {

// States from 1 are A to X, then pA to pX, qA to qX and so on. MCell's prefixes start at 'a'.
inline constexpr int state_letters = 24;

// Reads the runs of cells that RLE and MCell files hold.
class RunReader {
public:
    // With two states, letters of either case are taken for dead or alive.
    RunReader(PatternReader& reader, Place corner, bool two_states, char first_prefix = 'p')
        : reader_(reader),
          lines_(reader.lines),
          corner_(corner),
          at_(corner),
          two_states_(two_states),
          first_prefix_(first_prefix) {}

    std::int64_t rows() const { return rows_; }

    void require_whole_runs() const {
        if (has_count_) lines_.refuse("the file ends inside a run");
    }

    // Returns true at the end of the pattern.
    bool read(std::string_view line) {
        for (std::size_t i = 0; i < line.size(); ++i) {
            const char letter = line[i];
            if (letter == '!') return true;
            if (is_blank(letter)) continue;
            if (is_digit(letter)) {
                count_ = (std::exchange(has_count_, true) ? count_ * 10 : 0) + (letter - '0');
                if (count_ > Pattern::max_side) {
                    lines_.refuse(fmt::format("a run is longer than the limit of {} cells", Pattern::max_side));
                }
                continue;
            }
            const int count = std::exchange(has_count_, false) ? count_ : 1;
            if (letter == '$') {
                at_ = {corner_.x, at_.y + count};
                rows_ = at_.y - corner_.y;
            } else {
                reader_.add(at_, count, take_state(line, i));
                at_.x += count;
                rows_ = at_.y - corner_.y + 1;
            }
        }
        return false;
    }

private:
    // Leaves `i` on the state's last letter.
    int take_state(std::string_view line, std::size_t& i) const {
        const auto is_state = [](char letter) { return letter >= 'A' && letter <= 'X'; };
        const char letter = two_states_ ? to_lower(line[i]) : line[i];
        const int prefix = line[i] - first_prefix_ + 1;
        if (prefix >= 1 && prefix <= 10 && !(two_states_ && letter >= 'x') && i + 1 < line.size() &&
            is_state(line[i + 1])) {
            const int state = prefix * state_letters + line[++i] - 'A' + 1;
            if (state <= max_state) return state;
        }
        if (letter == 'b' || letter == '.') return 0;
        if (letter == 'o') return 1;
        if (two_states_ && (letter == 'a' || (letter >= 'x' && letter <= 'z'))) return 1;
        if (is_state(line[i])) return line[i] - 'A' + 1;
        lines_.refuse(fmt::format("{} is not a cell", excerpt(line.substr(i, 1))));
    }

    static constexpr int max_state = 255;

    PatternReader& reader_;
    Lines& lines_;
    Place corner_, at_;
    bool two_states_;
    char first_prefix_;
    int count_ = 0;
    bool has_count_ = false;  // A line may end between a count and its letter.
    std::int64_t rows_ = 0;
};

}  // namespace warpglass::io
