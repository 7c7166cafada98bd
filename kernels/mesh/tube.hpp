// The built-in mesh: a fluted tube around a knot.
#pragma once

#include "core/vec3.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::mesh {

// The grid's width goes around the tube, and its height along it. There are two faces for each vertex.
void fill_tube_faces(const Stream& stream, Array<uint3>& faces, Size grid);
// Each vertex has a position, and the tube's radius there. One turn of the phase brings them back.
void fill_tube(const Stream& stream, Array<Vec4>& vertices, Size grid, std::uint64_t seed, float phase);

}  // namespace warpglass::mesh
