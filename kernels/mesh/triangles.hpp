#pragma once

#include "kernels/mesh/vertex.hpp"
#include "kernels/values/colouring.hpp"
#include "kernels/values/placed_points.hpp"
#include "warpglass/compute/array.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::mesh {

// The caller's vertices, and rows of three indices that nobody has checked.
struct Triangles {
    PlacedPoints vertices;
    ArrayView faces;
};

// Adds the number of faces with an index that names no vertex to `count`, which is on the device.
void count_bad_faces(const Stream& stream, const Triangles& triangles, std::uint64_t* count);

// Such a face, or one with a corner that is not finite, gets no area. With `normal_sums`, which is scratch with an
// element for each vertex, the vertices get normals wherever the surface has no sharp edge.
void write_buffers(const Stream& stream, const Triangles& triangles, const Colouring& colours,
                   Array<uint4>* normal_sums, BufferView<MeshVertex> vertices, BufferView<uint3> faces);

// Offers the vertex under a ray to a PickQuery.
void pick_vertex(const Stream& stream, const Triangles& triangles, Ray ray, std::uint64_t* nearest);

}  // namespace warpglass::mesh
