// The built-in starting patterns.
#pragma once

#include <string_view>

#include "kernels/life/cell_grid.hpp"

namespace warpglass::life {

// Rows of `o` (alive) and `.` (dead), with `/` between them. Dead cells at a row's end may be left out.
Cells cells_from_text(std::string_view text);

// dot, r-pentomino, acorn, diehard, rabbits, switch-engine or gosper-gun.
Cells typed_pattern(std::string_view name);

// Where Golly puts a pattern of this size. Throws InputError if it does not fit.
int2 centred_corner(Size room, Size size);
void put_in_centre(CellGrid& universe, const Cells& pattern);

// Fills an empty universe with a typed pattern, or with random, mandala, cross, blob, gun-battery or empty.
void put_pattern(CellGrid& universe, std::string_view name, double density, std::uint64_t seed,
                 Progress& progress = unwatched());

}  // namespace warpglass::life
