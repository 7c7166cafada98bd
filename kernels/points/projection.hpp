#pragma once

#include "core/vec3.hpp"

namespace warpglass::points {

// A point on the screen.
struct Projected {
    int x, y;
    float depth;
    bool is_seen;
};

// From placed points to pixels. Each row of its matrix is three weights and an offset.
struct Projection {
    Vec4 across, down, depth;  // The first two are divided by the third.
    float4 viewport;           // left, top, right and bottom; it lies within the picture
    float min_depth;           // above 0
    float2 usual_depths;       // where most of the points lie

    WARPGLASS_HD static float apply(Vec4 row, Vec3 point) {
#ifdef __CUDA_ARCH__
        // Spelled out, so that every kernel rounds alike.
        return __fmaf_rn(row.xyz.x, point.x, __fmaf_rn(row.xyz.y, point.y, __fmaf_rn(row.xyz.z, point.z, row.w)));
#else
        return dot(row.xyz, point) + row.w;
#endif
    }

    // In pixels, and then the depth.
    WARPGLASS_HD Vec3 place(Vec3 point) const {
        const float w = apply(depth, point);
#ifdef __CUDA_ARCH__
        const float scale = __fdividef(1, w);
#else
        const float scale = 1 / w;
#endif
        return {apply(across, point) * scale, apply(down, point) * scale, w};
    }

    // A point that is not finite fails the comparisons, and is not seen.
    WARPGLASS_HD Projected operator()(Vec3 point) const {
        const Vec3 at = place(point);
        const bool is_seen = at.z > min_depth && at.z < 1e30F && at.x >= viewport.x && at.y >= viewport.y &&
                             at.x < viewport.z && at.y < viewport.w;
        return {static_cast<int>(is_seen ? at.x : 0), static_cast<int>(is_seen ? at.y : 0), at.z, is_seen};
    }
};

// `plain` gives each point to one thread and one atomic. The tuned kernels are checked against it.
enum class Method { tuned, plain };

}  // namespace warpglass::points
