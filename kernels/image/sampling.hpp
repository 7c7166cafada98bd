// An image between its pixels. Coordinates count pixels of the full level, whose centres lie at i + 0.5.
#pragma once

#include "kernels/image/pyramid.hpp"

namespace warpglass::image {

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

WARPGLASS_HD Vec4 bilinear(const Pixels& pixels, float x, float y) {
    const Between across(x), down(y);
    const int left = across.before, top = down.before;
    return blend(blend(pixels.nearest(left, top), pixels.nearest(left + 1, top), across.share),
                 blend(pixels.nearest(left, top + 1), pixels.nearest(left + 1, top + 1), across.share), down.share);
}

WARPGLASS_HD Vec4 bicubic(const Pixels& pixels, float x, float y) {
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

// `detail` is log2 of the image's pixels to one on the screen. Above 0 it blends two levels, whatever the sampling,
// since any that skipped pixels would shimmer.
WARPGLASS_HD Vec4 sample(const Levels& levels, Sampling sampling, float detail, float x, float y) {
    if (detail <= 0) {
        const Pixels& full = levels.level[0];
        if (sampling == Sampling::nearest) return full.nearest(static_cast<int>(x), static_cast<int>(y));
        return sampling == Sampling::bilinear ? bilinear(full, x, y) : bicubic(full, x, y);
    }
    const int finer = clamp(static_cast<int>(detail), 0, levels.count - 1);
    const float scale = 1 / static_cast<float>(1 << finer);
    const Vec4 fine = bilinear(levels.level[finer], x * scale, y * scale);
    if (finer + 1 == levels.count) return fine;
    const float share = detail - static_cast<float>(finer);  // squared below, since an even blend looks soft
    return blend(fine, bilinear(levels.level[finer + 1], x * scale / 2, y * scale / 2), share * share);
}

}  // namespace warpglass::image
