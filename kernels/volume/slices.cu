#include "kernels/volume/slices.hpp"

#include "core/rounding.hpp"

#include <algorithm>

#include "kernels/volume/march.hpp"
#include "kernels/volume/studio.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::volume {
namespace {

struct DrawSlices {
    Voxels voxels;
    SliceRegion regions[max_slice_regions];
    SliceColours colours;
    ImageView<uchar4> image;

    // Any place, NaN too, gives an element of the layer.
    WARPGLASS_HD float working_at(const ArrayView& layer, float column, float row) const {
        const auto index = [](float at, std::int64_t count) {
            return static_cast<int>(clamp(at, 0.0F, static_cast<float>(count - 1)));
        };
        return voxels.working(layer.at(index(row, layer.shape[0]), index(column, layer.shape[1])));
    }

    WARPGLASS_HD float interpolated(const ArrayView& layer, float column, float row) const {
        const float left = std::floor(column - 0.5F), top = std::floor(row - 0.5F);
        const auto along = [&](float at) {
            return mix(working_at(layer, left, at), working_at(layer, left + 1, at), column - 0.5F - left);
        };
        return mix(along(top), along(top + 1), row - 0.5F - top);
    }

    WARPGLASS_HD uchar4 pixel(const SliceRegion& region, int x, int y) const {
        const float column = region.corner.x + (static_cast<float>(x - region.first.x) + 0.5F) * region.per_pixel.x;
        const float row = region.corner.y + (static_cast<float>(y - region.first.y) + 0.5F) * region.per_pixel.y;
        const float nearest = working_at(region.layer, column, row);
        if (!is_finite(nearest)) return to_pixel(is_nan(nearest) ? ColourScale::nan_colour() : colours.of_infinity);
        const float smooth = colours.is_smooth ? interpolated(region.layer, column, row) : nearest;
        const float place = clamp(voxels.scale.place(is_finite(smooth) ? smooth : nearest), 0.0F, 1.0F);
        return encode(colours.palette[rounded<int>(place * table_entries)].xyz, 0.5F);
    }

    WARPGLASS_HD void operator()(int x, int y) const {
        for (const SliceRegion& region : regions) {
            if (x >= region.first.x && x < region.end.x && y >= region.first.y && y < region.end.y)
                return image.store(x, y, pixel(region, x, y));
        }
        image.store(x, y, encode(Studio::backdrop(), 0.5F));
    }
};

}  // namespace

void draw_slices(const Stream& stream, const Voxels& voxels, std::span<const SliceRegion> regions,
                 const SliceColours& colours, ImageView<uchar4> image) {
    if (regions.size() > max_slice_regions) throw UsageError("too many slices for one picture");
    DrawSlices draw{voxels, {}, colours, image};
    std::ranges::copy(regions, draw.regions);
    for_each(stream, image.size(), draw);
}

}  // namespace warpglass::volume
