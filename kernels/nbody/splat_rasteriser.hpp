#pragma once

#include <array>
#include <span>

#include "kernels/nbody/body.hpp"
#include "kernels/nbody/point.hpp"
#include "warpglass/compute/array.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::nbody {

// A pinhole camera. The dot products of these with (x, y, z, 1) are a point's offset to the right, its offset
// upwards, and its depth.
struct Lens {
    Point<float> right, up, forward;
    float focal_length;  // in pixels
    float exposure;
};

// Pictures bodies without the rasteriser: adds their light in fixed point, so in any order with the same result, then
// applies bloom, dust and a tone curve.
class SplatRasteriser {
public:
    SplatRasteriser(const Stream& stream, Size size);

    // The points and appearances are in the device's memory. The picture has this telescope's size.
    void expose(const Point<float>* points, const Appearance* appearances, std::size_t count, const Lens& lens,
                ImageView<uchar4> picture);

    static constexpr int level_count = 8;

    // Red, green, blue and dust, as two pairs of 32-bit sums that each take one atomic addition.
    struct alignas(16) Tally {
        unsigned long long red_green, blue_dust;
    };

    // Each level is half as wide and high as the one before.
    struct Level {
        Size size;
        Tally* tallies;
        Point<float>* light;
    };

private:
    const Stream& stream_;
    Array<Tally> tallies_;
    Array<Point<float>> light_;
    std::array<Level, level_count> levels_{};
};

}  // namespace warpglass::nbody
