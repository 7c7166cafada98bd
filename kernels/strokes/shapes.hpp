// The strokes that rows of positions make. Widths are in pixels.
#pragma once

#include "kernels/mesh/triangles.hpp"
#include "kernels/strokes/target.hpp"
#include "kernels/values/colouring.hpp"

namespace warpglass::strokes {

struct Vertices {
    PlacedPoints places;
    Colouring colours;
    float width = 1;
};

void draw_dots(const Stream& stream, const Target& target, const Vertices& vertices);
// Joins each run of this many vertices.
void draw_paths(const Stream& stream, const Target& target, const Vertices& vertices, std::int64_t path_length);
// Rows of two indices. One that names no vertex is left out.
void draw_segments(const Stream& stream, const Target& target, const Vertices& vertices, const ArrayView& segments);
// `vectors` has a row for each vertex, in the same placed units.
void draw_arrows(const Stream& stream, const Target& target, const Vertices& vertices, const PlacedPoints& vectors,
                 float head);
// The sides of faces, without the diagonals of quads. Its places are the mesh's own.
void draw_edges(const Stream& stream, const Target& target, const Vertices& vertices, const mesh::Triangles& mesh);
// Each two vertices are the opposite corners of one box. `classes` is optional, and gives each box a colour.
void draw_boxes(const Stream& stream, const Target& target, const Vertices& corners, bool are_flat,
                const ArrayView& classes);

// What the host needs to write a box's text.
struct BoxCaption {
    static constexpr int capacity = 48;

    Vec3 low, high;  // placed corners
    double label;    // NaN if it has none
    char text[capacity];
};

// Of the first boxes. `classes` and `texts`, which is rows of UTF-8 bytes, are optional.
void gather_captions(const Stream& stream, const PlacedPoints& corners, const ArrayView& classes,
                     const ArrayView& texts, BufferView<BoxCaption> captions);

}  // namespace warpglass::strokes
