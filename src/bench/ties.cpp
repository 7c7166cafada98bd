#include "bench/ties.hpp"

#include <algorithm>

namespace warpglass::bench {

bool is_clearly_faster(const Row& row, const Row& other) {
    // Two runs differ by about this much, however quiet each one is.
    constexpr double clear_win = 0.95;
    return row.ms < other.ms * clear_win && row.ms_high() < other.ms_low();
}

std::vector<const Row*> fastest_rows(const std::vector<const Row*>& rows) {
    std::vector<const Row*> fastest = rows;
    std::erase_if(fastest, [&](const Row* row) {
        return std::ranges::any_of(rows, [&](const Row* rival) { return is_clearly_faster(*rival, *row); });
    });
    return fastest;
}

}  // namespace warpglass::bench
