// Layers of voxels, read straight from the array.
#pragma once

#include <span>

#include "kernels/values/colour_maps.hpp"
#include "kernels/volume/voxels.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::volume {

// A layer, and where it lies in the picture.
struct SliceRegion {
    ArrayView layer;  // rows and columns of the voxels' array
    int2 first, end;  // the pixels that it covers
    float2 corner;    // the column and row at the top left corner of those
    float2 per_pixel;
};

struct SliceColours {
    const Vec4* palette;  // as TransferTable has it
    Vec3 of_infinity;
    bool is_smooth;  // Values are interpolated between the voxels' middles.
};

inline constexpr int max_slice_regions = 3;

// Fills the rest of the image with the background.
void draw_slices(const Stream& stream, const Voxels& voxels, std::span<const SliceRegion> regions,
                 const SliceColours& colours, ImageView<uchar4> image);

}  // namespace warpglass::volume
