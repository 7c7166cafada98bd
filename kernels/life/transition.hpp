#pragma once

// One generation for 32 cells at once, as logic on words. Both back ends use these circuits, and NVRTC
// compiles this file too.

#include "kernels/life/layout.hpp"

namespace warpglass::life {

// A number from 0 to 3 for each of 32 cells.
struct Sum {
    Word ones, twos;
};

WARPGLASS_HD Sum add(Word a, Word b, Word c) {
    return {a ^ b ^ c, (a & b) | ((a ^ b) & c)};
}

WARPGLASS_HD Word choose(Word condition, Word if_set, Word if_clear) {
    return (condition & if_set) | (~condition & if_clear);
}

// Any birth and survival counts, as a table indexed by the total of the 3x3 block.
class RuleTable {
public:
    WARPGLASS_HD RuleTable(unsigned birth, unsigned survival) {
        for (int total = 0; total <= 9; ++total) {
            const Word born = (birth >> total) & 1U;
            const Word survives = ((survival << 1) >> total) & 1U;
            if_dead_[total] = Word{0} - born;
            slope_[total] = survives - born;
        }
    }

    // The next state of the cells `alive`, from the sums of the three columns of their blocks.
    WARPGLASS_HD Word next(Word alive, Sum left, Sum centre, Sum right) const {
        // total = low.ones + 2 (low.twos + high.ones) + 4 high.twos
        const Sum low = add(left.ones, centre.ones, right.ones);
        const Sum high = add(left.twos, centre.twos, right.twos);
        Word by_half_total[5];
        for (int half = 0; half < 5; ++half) {
            by_half_total[half] = choose(low.ones, entry(2 * half + 1, alive), entry(2 * half, alive));
        }
        const Word neither = choose(high.twos, by_half_total[2], by_half_total[0]);
        const Word one = choose(high.twos, by_half_total[3], by_half_total[1]);
        const Word both = choose(high.twos, by_half_total[4], by_half_total[2]);
        return choose(low.twos ^ high.ones, one, choose(low.twos, both, neither));
    }

private:
    // An entry is 0, ~0, alive or ~alive = -alive - 1. That is linear in `alive`, so it can run on the GPU's
    // multipliers while the logic units are busy with the rest.
    WARPGLASS_HD Word entry(int total, Word alive) const {
        return total == 0 ? if_dead_[0] : alive * slope_[total] + if_dead_[total];
    }

    Word if_dead_[10]{};
    Word slope_[10]{};
};

// Any rule on a 3x3 block, as a tree of 511 choices. The cells come in reading order, and each entry is 0 or all ones.
WARPGLASS_HD Word look_up_block(const Word* entries) {
    return *entries;
}

template <class... Rest>
WARPGLASS_HD Word look_up_block(const Word* entries, Word cell, Rest... rest) {
    return choose(cell, look_up_block(entries + (1 << sizeof...(rest)), rest...), look_up_block(entries, rest...));
}

// The dying states of a Generations rule. State s from 2 up is stored as the age s - 1, one bit to a plane.
struct Ageing {
    WARPGLASS_HD explicit Ageing(int states) : last_age(states - 2) {
        while ((last_age >> planes) != 0) ++planes;
    }

    int last_age;
    int planes = 0;
};

// Ages 32 cells, whose age bits lie `stride` words apart. `proposed` is what the birth and survival counts alone
// make of `was_alive`. Returns the cells that are really alive next: a dying cell cannot be born.
WARPGLASS_HD Word age_cells(int planes, int last_age, Word was_alive, Word proposed, const Word* ages, Word* next_ages,
                            std::size_t stride) {
    Word dying = 0;
    Word expiring = all_bits;
    for (int plane = 0; plane < planes; ++plane) {
        const Word bit = ages[plane * stride];
        dying |= bit;
        expiring &= bit ^ (static_cast<Word>((last_age >> plane) & 1) - 1);
    }
    Word carry = dying | (was_alive & ~proposed);
    for (int plane = 0; plane < planes; ++plane) {
        const Word bit = ages[plane * stride];
        next_ages[plane * stride] = (bit ^ carry) & ~expiring;
        carry &= bit;
    }
    return proposed & ~dying;
}

// One trip over a universe. `from` holds the live cells and then their age planes, with the margins filled.
// `to` gets the same planes, with rubbish wherever there is no cell.
struct Pass {
    Layout layout;
    Topology topology;
    bool is_conway;
    RuleTable table;
    const Word* block_entries;  // in place of the table, for a rule that does more than count; else null
    Ageing ageing;
    const Word* from;
    Word* to;

    // Null for a row outside a bounded plane.
    WARPGLASS_HD const Word* row(int y) const {
        if (y >= 0 && y < layout.height) return from + layout.index(0, y);
        return topology == Topology::torus ? from + layout.index(0, layout.wrapped_row(y)) : nullptr;
    }
};

}  // namespace warpglass::life
