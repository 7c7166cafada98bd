// Filters change the colours and keep alpha. Beyond the image its edges repeat.
#pragma once

#include "kernels/image/pixels.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass::image {

enum class FilterKind { none, sobel, bilateral, knn, nlm };

struct Filtering {
    static constexpr int max_radius = 10;
    static constexpr int patch_radius = 2;  // of non-local means

    FilterKind kind = FilterKind::none;
    int radius = 5;    // of the square that a denoiser averages over
    float noise = 20;  // the standard deviation that it expects, in the image's units
    float origin = 0;  // a typical value. Sums are taken around it, so that a large offset costs no precision.

    bool operator==(const Filtering&) const = default;

    // The cost of a pixel, where comparing it with one neighbour's patch is 1.
    int cost() const { return kind == FilterKind::sobel ? 2 : (2 * radius + 1) * (2 * radius + 1); }
};

// Fills some rows of `to`, which has the size and the depth of `from`, in one launch. The kind is not `none`.
void apply_filter(const Stream& stream, const Filtering& filtering, const Pixels& from, const Pixels& to, Rows rows);

// One pixel of the result, straight from the definitions in double precision. The pixels are in host memory.
Vec3 plain_filter(const Filtering& filtering, const Pixels& from, int x, int y);

}  // namespace warpglass::image
