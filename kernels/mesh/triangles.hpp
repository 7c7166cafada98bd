#pragma once

#include "kernels/mesh/vertex.hpp"
#include "kernels/values/colouring.hpp"
#include "kernels/values/placed_points.hpp"
#include "warpglass/compute/array.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::mesh {

// What a mesh's indices hold, on the device.
struct IndexFacts {
    unsigned has_zero, has_count;  // any that is 0, and any that is the number of vertices
    std::uint64_t bad_faces;       // with an index that names no vertex

    WARPGLASS_HD bool counts_from_one() const { return has_zero == 0 && has_count != 0; }
};

// The caller's vertices, and rows of three or four indices that nobody has checked. A quad is two triangles.
struct Triangles {
    PlacedPoints vertices;
    ArrayView faces;
    const IndexFacts* facts;

    WARPGLASS_HD std::int64_t count() const { return faces.shape[0] * (faces.shape[1] - 2); }

    // False if it names no vertex.
    WARPGLASS_HD bool load_index(std::int64_t face, int corner, std::uint32_t& index) const {
        const double number =
            load_real<double>(faces.type, faces.at(face, corner)) - (facts->counts_from_one() ? 1 : 0);
        if (!(number >= 0 && number < static_cast<double>(vertices.count()))) return false;
        index = static_cast<std::uint32_t>(number);
        return index == number;
    }
};

// Fills the facts, which the triangles point to. Call it before the rest, whenever the indices change.
void check_indices(const Stream& stream, const Triangles& triangles, Array<IndexFacts>& facts);

// A bad face, or one with a corner that is not finite, gets no area. With `normal_sums`, which is scratch with an
// element for each vertex, the vertices get normals wherever the surface has no sharp edge.
void write_buffers(const Stream& stream, const Triangles& triangles, const Colouring& colours,
                   Array<uint4>* normal_sums, BufferView<MeshVertex> vertices, BufferView<uint3> faces);

// Offers the vertex under a ray to a PickQuery.
void pick_vertex(const Stream& stream, const Triangles& triangles, Ray ray, std::uint64_t* nearest);

}  // namespace warpglass::mesh
