// Points for the built-in scene and for benchmarks.
#pragma once

#include "core/vec3.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::points {

// Strands that wind around a knot, with a value from 0 to 1. One turn of the phase brings them back.
void fill_strands(const Stream& stream, Array<Vec4>& points, std::uint64_t seed, float phase);
// In no order, from -0.5 to 0.5 along each axis.
void fill_cube(const Stream& stream, Array<Vec3>& points);

}  // namespace warpglass::points
