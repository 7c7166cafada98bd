#pragma once

#include "kernels/volume/march.hpp"
#include "kernels/volume/ray_camera.hpp"
#include "kernels/volume/studio.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::volume {

// Adds one path of light to each pixel's sum. Path 0 replaces the sums, and the seed and the number decide the path.
void add_path(const Stream& stream, const MediumView& medium, const StudioLighting& studio, const RayCamera& camera,
              int bounces, std::uint64_t seed, int number, Size picture, Vec4* sums);

// Shows the mean of each pixel's paths.
void draw_paths(const Stream& stream, const RayCamera& camera, const Vec4* sums, ImageView<uchar4> image);

}  // namespace warpglass::volume
