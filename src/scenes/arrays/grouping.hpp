// Which arrays of a group are drawn in one tile.
#pragma once

#include <span>
#include <vector>

#include "scenes/arrays/shown_array.hpp"

namespace warpglass {

// Makes labels of the whole numbers in a field's group, and tells labels whether they lie over a grid.
void assign_roles(std::span<ShownArray* const> arrays);

// The arrays of each tile, the lowest first. What lies over a field is in the tile of each field of its group.
std::vector<std::vector<ShownArray*>> tiles_of(std::span<ShownArray* const> arrays);

// It is rows and columns that hide what lies below them, seen from above.
bool is_plain_field(const ShownArray& array);

}  // namespace warpglass
