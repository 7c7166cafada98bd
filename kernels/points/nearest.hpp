#pragma once

#include "kernels/points/projection.hpp"
#include "kernels/values/colouring.hpp"
#include "kernels/values/placed_points.hpp"
#include "warpglass/compute/array.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::points {

// The farthest depth in each tile of the picture, in 16 bits. A point behind it is hidden.
struct DepthTiles {
    static constexpr int max_count = 16384;  // They must fit in shared memory.

    int2 shift{3, 3};  // log2 of a tile's sides
    Size count;
    std::uint16_t* farthest = nullptr;

    explicit DepthTiles(Size picture);
};

// Finds the nearest point in each pixel. Its memory depends on the picture alone.
class NearestRasteriser {
public:
    static constexpr float max_radius = 6;

    // Throws OutOfMemory.
    NearestRasteriser(const Stream& stream, Size picture);

    // There are fewer than 2^32 points.
    void rasterise(const PlacedPoints& points, const Projection& projection, Method method = Method::tuned);
    // Draws each point as a disc, darker where it lies behind its neighbours. `pixel_angle` is in radians; 0 shades
    // nothing. A pixel is a uchar4, or a float2: the colour as a whole number of 24 bits, and the depth, or else 0.
    template <class Pixel>
    void shade(const Colouring& colours, const Projection& projection, float radius, float pixel_angle,
               ImageView<Pixel> screen, Vec3 background = background_colour());

    // A depth_key() for each pixel, as rasterised.
    const Array<std::uint64_t>& keys() const { return keys_; }
    // The key that a pixel shows, on the device.
    const std::uint64_t* shown_key(int x, int y) const { return shown_ + Size{picture_.width, y}.area() + x; }

private:
    const Stream& stream_;
    Size picture_;
    Array<std::uint64_t> keys_, grown_;
    const std::uint64_t* shown_;
    DepthTiles tiles_;
    Array<std::uint16_t> tile_memory_;
};

void rasterise_nearest_cuda(const Stream& stream, const PlacedPoints& points, const Projection& projection,
                            Size picture, const DepthTiles& tiles, std::uint64_t* keys);

}  // namespace warpglass::points
