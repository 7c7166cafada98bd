// Larger than Life, on 32 cells at once.
//
// A thread owns one word of each row (layout.hpp), and walks down a band of rows. It keeps the counts of its 32
// neighbourhoods in binary, a digit to a word. One row down, each column of the neighbourhood gains a cell at its
// bottom and loses one at its top, whatever the shape. So a cell costs in proportion to the range, not to the area.
//
// Limit: the rate of integer instructions. Range 5 takes about 110 of logic for 32 cells, and as many for its
// addresses.

#include <algorithm>

#include "kernels/life/pass.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::life {
namespace {

// Eight cells fill a tree of full adders. Half of them enter and half leave.
constexpr int group_taps = 8;
constexpr int max_taps = divide_up(2 * (2 * LargerThanLife::max_range + 1), group_taps) * group_taps;

// A cell that enters or leaves the neighbourhood.
struct Tap {
    int dx, dy;
    int offset;  // the same, in words
};

// The same number for 32 cells, or one for each of them.
template <int Digits>
struct Number {
    static Number of(int value) {
        Number number;
        for (int digit = 0; digit < Digits; ++digit) number.digits[digit] = (value >> digit & 1) != 0 ? all_bits : 0;
        return number;
    }

    // Adds two bits to a digit, and returns the carry.
    WARPGLASS_HD Word add_at(int digit, Word a, Word b) {
        const Sum sum = add(digits[digit], a, b);
        digits[digit] = sum.ones;
        return sum.twos;
    }

    WARPGLASS_HD void add_number(const Number& other) {
        Word carry = 0;
        for (int digit = 0; digit < Digits; ++digit) carry = add_at(digit, other.digits[digit], carry);
    }

    WARPGLASS_HD Word at_least(const Number& bound) const {
        Word result = all_bits;
        for (int digit = 0; digit < Digits; ++digit) result = add(digits[digit], ~bound.digits[digit], result).twos;
        return result;
    }

    Word digits[Digits]{};
};

template <int Digits>
struct StepBand {
    StepBand(const Pass& over, const LargerThanLife& rule, int band_rows)
        : pass(over), range(rule.range), rows(band_rows) {
        const auto tap = [&](int dx, int dy) { return Tap{dx, dy, dy * pass.layout.pitch() + dx}; };
        for (int dx = -range; dx <= range; ++dx) {
            taps[tap_count++] = tap(dx, rule.half_height(dx));
            taps[tap_count++] = tap(dx, -rule.half_height(dx) - 1);
        }
        // The spare taps enter and leave at the same cell.
        tap_count = divide_up(tap_count, group_taps) * group_taps;
        bias = Number<Digits>::of(-tap_count / 2);
        const int middle = rule.counts_middle ? 0 : 1;
        birth[0] = Number<Digits>::of(rule.birth.min);
        birth[1] = Number<Digits>::of(rule.birth.max + 1);
        survival[0] = Number<Digits>::of(rule.survival.min + middle);
        survival[1] = Number<Digits>::of(rule.survival.max + middle + 1);
    }

    // To take a cell away is to add its complement and -1. The bias holds all those ones.
    template <class Read>
    WARPGLASS_HD void move_down(Number<Digits>& count, const Read& read) const {
        for (int first = 0; first < tap_count; first += group_taps) {
            const Tap* group = &taps[first];
            Word twos[4];
            for (int i = 0; i < 4; ++i) twos[i] = count.add_at(0, read(group[2 * i]), ~read(group[2 * i + 1]));
            const Word first_fours = count.add_at(1, twos[0], twos[1]);
            Word carry = count.add_at(2, first_fours, count.add_at(1, twos[2], twos[3]));
            for (int digit = 3; digit < Digits; ++digit) carry = count.add_at(digit, carry, 0);
        }
        count.add_number(bias);
    }

    // Counts start at zero, far enough above the band that the rows before `first_row` can be taken for dead.
    WARPGLASS_HD void operator()(std::size_t index) const {
        const Layout& layout = pass.layout;
        const int column = static_cast<int>(index % layout.strip);
        const int top = static_cast<int>(index / layout.strip) * rows;
        const int first_row = top - range;
        Number<Digits> count;
        for (int y = first_row - range; y < std::min(top + rows, layout.height); ++y) {
            if (y > top && y > range && y + range < layout.height) {
                const Word* middle = pass.from + layout.index(column, y);
                move_down(count, [middle](const Tap& tap) { return middle[tap.offset]; });
            } else {
                move_down(count, [&](const Tap& tap) {
                    const Word* row = y + tap.dy < first_row ? nullptr : pass.row(y + tap.dy);
                    return row != nullptr ? row[column + tap.dx] : 0;
                });
            }
            if (y < top) continue;
            pass.to[layout.index(column, y)] =
                choose(pass.from[layout.index(column, y)], count.at_least(survival[0]) & ~count.at_least(survival[1]),
                       count.at_least(birth[0]) & ~count.at_least(birth[1]));
        }
    }

    Pass pass;
    int range, rows;
    int tap_count = 0;
    Tap taps[max_taps]{};
    Number<Digits> bias;
    Number<Digits> birth[2], survival[2];  // the first count that passes, and the first after it that fails
};

template <int Digits>
void step_bands(const Stream& stream, const Pass& pass, const LargerThanLife& rule) {
    // Long bands spend less on starting their counts, and short ones keep every processor busy.
    constexpr std::size_t enough_threads = 1 << 18;
    const Layout& layout = pass.layout;
    const int rows = static_cast<int>(std::clamp<std::size_t>(layout.plane_words() / enough_threads, 32, 512));
    for_each(stream, Size{layout.strip, divide_up(layout.height, rows)}.area(), StepBand<Digits>(pass, rule, rows));
}

}  // namespace

void run_larger_than_life(const Stream& stream, const Pass& pass, const LargerThanLife& rule) {
    const int largest_bound = rule.area() + 2;
    if (largest_bound < 1 << 7) return step_bands<7>(stream, pass, rule);
    if (largest_bound < 1 << 9) return step_bands<9>(stream, pass, rule);
    step_bands<11>(stream, pass, rule);
}

}  // namespace warpglass::life
