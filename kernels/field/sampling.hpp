// An image between its pixels. Coordinates count pixels of the full level, whose centres lie at i + 0.5.
#pragma once

#include "kernels/field/plane.hpp"

namespace warpglass::field {

enum class Sampling { nearest, bilinear, bicubic };

WARPGLASS_HD Vec4 blend(Vec4 a, Vec4 b, float share) {
    return {mix(a.xyz, b.xyz, share), mix(a.w, b.w, share)};
}

// The pixel at or before a coordinate that is not negative, and how far past its centre that lies.
struct Between {
    int before;
    float share;

    WARPGLASS_HD explicit Between(float at) {
        const float past_centre = at + 0.5F;  // of pixel -1, so that the cast rounds down
        before = static_cast<int>(past_centre) - 1;
        share = at - 0.5F - static_cast<float>(before);
    }

    // The Catmull-Rom weight of pixel `before + i`, for i from -1 to 2.
    WARPGLASS_HD float cubic(int i) const {
        const float t = i <= 0 ? share : 1 - share;
        return i == 0 || i == 1 ? 1 + t * t * (1.5F * t - 2.5F) : -0.5F * t * (1 - t) * (1 - t);
    }
};

template <class Grid>
WARPGLASS_HD Vec4 bilinear(const Grid& pixels, float x, float y) {
    const Between across(x), down(y);
    const int left = across.before, top = down.before;
    return blend(blend(pixels.nearest(left, top), pixels.nearest(left + 1, top), across.share),
                 blend(pixels.nearest(left, top + 1), pixels.nearest(left + 1, top + 1), across.share), down.share);
}

WARPGLASS_HD Vec4 bicubic(const Plane& pixels, float x, float y) {
    const Between across(x), down(y);
    // Summing differences keeps a flat area exactly flat, which matters to a threshold.
    const Vec4 base = pixels.nearest(across.before, down.before);
    Vec4 sum = base;
    for (int j = -1; j <= 2; ++j) {
        for (int i = -1; i <= 2; ++i) {
            const Vec4 pixel = pixels.nearest(across.before + i, down.before + j);
            const float weight = across.cubic(i) * down.cubic(j);
            sum = {sum.xyz + (pixel.xyz - base.xyz) * weight, sum.w + (pixel.w - base.w) * weight};
        }
    }
    return sum;
}

WARPGLASS_HD bool is_finite_colour(Vec3 value) {
    return is_finite(value.x) && is_finite(value.y) && is_finite(value.z);
}

// One or two levels of a pyramid. A reduced picture blends two, whatever the sampling, since any that skipped pixels
// would shimmer.
struct LevelSampler {
    Plane fine, coarse;
    Sampling sampling = Sampling::nearest;
    bool is_reduced = false;
    float scale = 1;  // from the full level's coordinates to those of `fine`
    float coarse_share = 0;

    // A value that is not finite keeps its exact edges when enlarged, and stays in sight when reduced.
    WARPGLASS_HD Vec4 operator()(float full_x, float full_y) const {
        const float x = full_x * scale, y = full_y * scale;
        if (sampling != Sampling::nearest) {
            const Vec4 value = sampling == Sampling::bicubic ? bicubic(fine, x, y) : bilinear(fine, x, y);
            if (is_finite_colour(value.xyz)) {
                if (coarse_share == 0) return value;
                const Vec4 blended = blend(value, bilinear(coarse, x / 2, y / 2), coarse_share);
                return is_finite_colour(blended.xyz) ? blended : value;
            }
        }
        for (int corner = 0; is_reduced && corner < 4; ++corner) {
            const Vec4 value = fine.nearest(Between(x).before + corner % 2, Between(y).before + corner / 2);
            if (!is_finite_colour(value.xyz)) return value;
        }
        return fine.nearest(static_cast<int>(x), static_cast<int>(y));
    }
};

}  // namespace warpglass::field
