// Lines, dots and arrows with smooth edges, in a plane or in a world. Each pixel holds a 64-bit key, and strokes
// compete for it by atomicMax, so their order does not matter. Limit: the rate of atomics in the L2 cache.
//
//   plane  coverage (8 bits), index (32), colour (24)
//   world  covers half the pixel (1), inverted depth (31), coverage (8), colour (24)
#pragma once

#include "kernels/points/projection.hpp"
#include "kernels/screen_part.hpp"

namespace warpglass::strokes {

struct Target {
    std::uint64_t* keys = nullptr;  // zeros at first
    // Optional, in a plane: the sum of each pixel's coverages, so that translucent strokes build up.
    unsigned* sums = nullptr;
    Size size;
    points::Projection projection;
    float pixel_angle = 0;  // the size of a pixel at a depth of 1, or 0 in a plane
};

void paint(const Stream& stream, const Target& target, float opacity, const ScreenPart& screen);
// As shaders/strokes/strokes.frag takes it.
void write_with_depth(const Stream& stream, const Target& target, float opacity, ImageView<float2> image);

}  // namespace warpglass::strokes
