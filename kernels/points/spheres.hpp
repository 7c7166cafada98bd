#pragma once

#include "kernels/points/projection.hpp"
#include "kernels/values/colouring.hpp"
#include "kernels/values/placed_points.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::points {

// As shaders/points/sphere.vert takes it. Alpha 0 marks a point that is not finite.
struct alignas(16) Sphere {
    Vec3 centre;
    uchar4 colour;
};

void write_spheres(const Stream& stream, const PlacedPoints& points, const Colouring& colours,
                   BufferView<Sphere> spheres);
// Offers the spheres under a position to a PickQuery. `radius` is in pixels at a depth of 1.
void pick_sphere(const Stream& stream, const PlacedPoints& points, const Projection& projection, float radius,
                 float2 position, std::uint64_t* nearest);

}  // namespace warpglass::points
