// Which differences between measurements are real.
#pragma once

#include "bench/report.hpp"

namespace warpglass::bench {

// Whether the first row is at least 5% faster, and the two confidence intervals do not overlap.
bool is_clearly_faster(const Row& row, const Row& other);

// The rows than which no other is clearly faster, in their given order. They tie for first place.
std::vector<const Row*> fastest_rows(const std::vector<const Row*>& rows);

}  // namespace warpglass::bench
