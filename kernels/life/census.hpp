#pragma once

#include "kernels/life/layout.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass::life {

// A rectangle of square tiles, each 2^shift cells across. Tile (0, 0) starts at cell (0, 0). The rectangle may reach
// outside the universe.
struct Tiles {
    int shift;
    int2 first;
    Size size;
};

// The smallest tile that a census takes: a group of words holds one row of 32 such tiles.
inline constexpr int min_census_shift = 3;

// Counts the set bits of a plane in each tile, exactly. `counts` has a number for each tile, row by row.
void take_census(const Stream& stream, const Layout& layout, const Word* plane, const Tiles& tiles, unsigned* counts);

}  // namespace warpglass::life
