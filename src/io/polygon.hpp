#pragma once

#include <array>
#include <span>
#include <vector>

namespace warpglass::io {

// Splits a polygon in space into triangles that cover it and wind as it does, and appends their corners as indices
// into its own. Throws InputError for a concave one past the limit.
void triangulate(std::span<const std::array<double, 3>> corners, std::vector<std::size_t>& triangles);

}  // namespace warpglass::io
