// Colours and picks the triangles that a Rasteriser has found.
#pragma once

#include "kernels/mesh/rasteriser.hpp"

namespace warpglass::mesh {

// From a mesh's coordinates to the eye's, which looks along -z. Each row is three weights and an offset.
struct EyeSpace {
    Vec4 x, y, z;
    float pixel_angle;  // in radians
};

// Each pixel gets two numbers: its colour as a whole number of 24 bits, and its depth, whose lowest four bits are the
// covered samples in OpenGL's order.
void shade(const Stream& stream, const Visibility& visibility, const VertexSource& source, const EyeSpace& eye,
           ImageView<float2> image);

// Offers the nearest vertex of the triangle in a pixel to a PickQuery.
void pick_vertex(const Stream& stream, const Visibility& visibility, int2 pixel, std::uint64_t* nearest);

}  // namespace warpglass::mesh
