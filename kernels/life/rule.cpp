#include "kernels/life/rule.hpp"

#include <bit>
#include <cmath>

namespace warpglass::life {

BlockTable table_of(Counts counts, unsigned neighbours) {
    BlockTable table;
    for (unsigned block = 0; block < block_count; ++block) {
        const unsigned allowed = (block & centre_bit) != 0 ? counts.survival : counts.birth;
        table[block] = (allowed >> std::popcount(block & neighbours) & 1) != 0;
    }
    return table;
}

std::optional<Counts> counts_of(const BlockTable& table, unsigned neighbours) {
    Counts counts{0, 0};
    for (unsigned block = 0; block < block_count; ++block) {
        if (!table[block]) continue;
        ((block & centre_bit) != 0 ? counts.survival : counts.birth) |= 1U << std::popcount(block & neighbours);
    }
    return table_of(counts, neighbours) == table ? std::optional(counts) : std::nullopt;
}

int LargerThanLife::half_height(int offset) const {
    if (shape == Outline::moore) return range;
    if (shape == Outline::von_neumann) return range - std::abs(offset);
    // The circle holds the cells that are nearer than range + 1/2.
    return static_cast<int>(std::sqrt(range * range + range - offset * offset));
}

int LargerThanLife::area() const {
    int cells = 0;
    for (int offset = -range; offset <= range; ++offset) cells += 2 * half_height(offset) + 1;
    return cells;
}

}  // namespace warpglass::life
