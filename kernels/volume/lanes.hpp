// The CPU's stand-in for the texture unit in the inner loop: four trilinear samples, one in each lane of a vector.
#pragma once

#include "kernels/volume/lattice.hpp"

namespace warpglass::volume {

constexpr int batch_steps = 4;

// The grid must be at least two voxels wide, because each load takes two neighbours along x.
void sample_in_lanes(const Level* levels, Lattice size, const Ray& ray, const float (&distances)[batch_steps],
                     float* samples);

}  // namespace warpglass::volume
