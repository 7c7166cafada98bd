#pragma once

#include "kernels/volume/lattice.hpp"

namespace warpglass::volume {

// Makes the ray of each pixel, and says how densely it is sampled.
struct RayCamera {
    Vec3 eye, forward;
    Vec3 right, up;  // the picture's sides, at a distance of 1
    float voxels_per_step = 1;
    int stride = 1;  // one ray stands for a square of pixels this wide

    // From (0, 0) at the picture's top left to (1, 1).
    WARPGLASS_HD Vec3 offset(float2 at) const { return right * (at.x - 0.5F) + up * (0.5F - at.y); }
    WARPGLASS_HD Ray ray(float2 at) const { return {eye, normalize(forward + offset(at))}; }
};

}  // namespace warpglass::volume
