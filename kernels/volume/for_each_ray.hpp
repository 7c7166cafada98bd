// Runs a ray for each pixel. Include it from a .cu file.
#pragma once

#include <algorithm>
#include <limits>

#include "kernels/volume/grid.hpp"
#include "kernels/volume/ray_camera.hpp"
#include "warpglass/compute/for_each.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::volume {

// The pixels that one ray stands for.
struct Patch {
    int x, y, side;
    Size picture;

    // A place in it, as RayCamera takes them.
    WARPGLASS_HD float2 at(float across = 0.5F, float down = 0.5F) const {
        const auto width = static_cast<float>(side);
        return {(static_cast<float>(x) + across * width) / static_cast<float>(picture.width),
                (static_cast<float>(y) + down * width) / static_cast<float>(picture.height)};
    }
    WARPGLASS_HD std::size_t index() const { return static_cast<std::size_t>(y) * picture.width + x; }
    // A lattice of irrational slopes, which has no low frequencies.
    WARPGLASS_HD float dither() const {
        return static_cast<float>(static_cast<unsigned>(x) * 0xc13fa9a9U + static_cast<unsigned>(y) * 0x91e10da6U) *
               0x1p-32F;
    }
    template <class Pixel>
    WARPGLASS_HD void fill(const ImageView<Pixel>& image, Pixel colour) const {
        for (int row = y; row < std::min(y + side, picture.height); ++row) {
            for (int column = x; column < std::min(x + side, picture.width); ++column) image.store(column, row, colour);
        }
    }
};

template <class Body>
struct InTiles {
    static constexpr int resident_blocks = resident_blocks_of<Body>;

    Body body;
    Size picture;
    int stride, first_row;

    // for_each gives a warp 32x1 pixels of a 32x8 block. As 8x4, its rays share more texels and end more nearly at
    // once.
    WARPGLASS_HD void operator()(int x, int y) const {
        const int lane = x & 31;
        const int warp = y & 7;
        const int column = ((x - lane) + (warp & 3) * 8 + (lane & 7)) * stride;
        const int row = (first_row + (y - warp) + (warp >> 2) * 4 + (lane >> 3)) * stride;
        if (column < picture.width && row < picture.height) body(Patch{column, row, stride, picture});
    }
};

// Calls body(patch) all over a picture, in launches of at most this many rays, or else of one row of tiles.
template <class Body>
void for_each_ray_in_bands(const Stream& stream, Size picture, const RayCamera& camera, float rays_per_launch,
                           const Body& body) {
    const int width = divide_up(picture.width, 32 * camera.stride) * 32;
    const int height = divide_up(picture.height, 8 * camera.stride) * 8;
    const int band = 8 * static_cast<int>(clamp(rays_per_launch / static_cast<float>(width) / 8, 1.0F, 1e6F));
    for (int row = 0; row < height; row += band)
        for_each(stream, Size{width, std::min(band, height - row)}, InTiles<Body>{body, picture, camera.stride, row});
}

// For a body that takes a few samples at most, and so needs only one launch.
template <class Body>
void for_each_ray(const Stream& stream, Size picture, const RayCamera& camera, const Body& body) {
    for_each_ray_in_bands(stream, picture, camera, std::numeric_limits<float>::max(), body);
}

// For a body that marches. Each launch stays short even if every ray crosses the grid this many times.
template <class Body>
void for_each_ray(const Stream& stream, Size picture, const RayCamera& camera, const GridView& grid, float crossings,
                  const Body& body) {
    const float samples_per_ray = crossings * length(grid.size.sides()) / camera.voxels_per_step;
    for_each_ray_in_bands(stream, picture, camera, grid.samples_per_launch / samples_per_ray, body);
}

}  // namespace warpglass::volume
