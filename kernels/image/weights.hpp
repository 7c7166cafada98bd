// The arithmetic that the filters share between back ends.
#pragma once

#include "kernels/image/filters.hpp"

namespace warpglass::image {

// A quarter of the gradient's length, so that a step gives its own height. The squares of floats might not fit.
WARPGLASS_HD float edge_strength(float across, float down) {
    const float larger = max(std::abs(across), std::abs(down));
    const float smaller = min(std::abs(across), std::abs(down));
#ifdef __CUDA_ARCH__
    const float ratio = __fdividef(smaller, max(larger, 1e-37F));
    return 0.25F * larger * (1 + ratio * ratio) * rsqrtf(1 + ratio * ratio);
#else
    const float ratio = smaller / (larger + 1e-37F);
    return 0.25F * larger * std::sqrt(1 + ratio * ratio);
#endif
}

// Each denoiser is a weighted mean of a pixel's neighbours. Colours are scaled on the way in, so that a weight is
// 2^-penalty, where the penalty is a bare sum of squared differences:
//   bilateral, knn   of the two pixels, plus `falloff` times their squared distance
//   nlm              of the two patches, but at least `floor`
struct Weights {
    int radius;
    float origin;
    float scale;
    float falloff = 0;
    float floor = 0;
    bool spares_loners = false;

    explicit Weights(const Filtering& filtering) : radius(filtering.radius), origin(filtering.origin) {
        constexpr float log2_e = 1.442695041F;
        const auto reach = static_cast<float>(radius);
        if (filtering.kind == FilterKind::nlm) {
            constexpr float tolerance = 0.7F;  // in units of the noise
            constexpr int side = 2 * Filtering::patch_radius + 1;
            scale = std::sqrt(log2_e / (3 * side * side)) / (tolerance * filtering.noise);
            floor = 2 * log2_e / (tolerance * tolerance);
        } else {
            spares_loners = filtering.kind == FilterKind::knn;
            scale = std::sqrt(log2_e / (3 * 5)) / filtering.noise;
            falloff = spares_loners ? 0 : 2 * log2_e / (reach * reach);
        }
    }

    // The bound keeps sums of squares finite.
    WARPGLASS_HD Vec3 scaled(Vec3 colour) const {
        const auto one = [this](float value) { return clamp((value - origin) * scale, -1e17F, 1e17F); };
        return {one(colour.x), one(colour.y), one(colour.z)};
    }

    // From the weighted sum of scaled colours, and the sum of the weights.
    WARPGLASS_HD Vec4 result(Vec4 original, Vec3 sum, float total) const {
        const Vec3 mean = sum * (1 / total) * (1 / scale) + Vec3{origin, origin, origin};
        if (!spares_loners) return {mean, original.w};
        const auto side = static_cast<float>(2 * radius + 1);
        return {mix(original.xyz, mean, smoothstep(0, 0.5F, total / (side * side))), original.w};
    }
};

void sobel_cuda(const Stream& stream, const Pixels& from, const Pixels& to, Rows rows);
void denoise_cuda(const Stream& stream, const Filtering& filtering, const Pixels& from, const Pixels& to, Rows rows);

}  // namespace warpglass::image
