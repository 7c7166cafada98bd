#pragma once

#include "kernels/points/projection.hpp"
#include "kernels/values/colour_maps.hpp"
#include "kernels/values/placed_points.hpp"
#include "warpglass/compute/array.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::points {

// Pixels are dealt in turn to bins, and each bin's counts lie together. A crowded spot then spreads over all the bins.
struct CountLayout {
    static constexpr int bins = 256;

    Size picture;

    WARPGLASS_HD int per_bin() const { return static_cast<int>(divide_up<std::size_t>(picture.area(), bins)); }
    WARPGLASS_HD int index(int x, int y) const {
        const int pixel = y * picture.width + x;
        return pixel % bins * per_bin() + pixel / bins;
    }
};

// Counts the points in each pixel. Its memory depends on the picture alone.
class DensityRasteriser {
public:
    // Throws OutOfMemory.
    DensityRasteriser(const Stream& stream, Size picture);

    void rasterise(const PlacedPoints& points, const Projection& projection, Method method = Method::tuned);
    // An empty pixel shows the background.
    void shade(const ColourScale& colours, ImageView<uchar4> screen, Vec3 background = background_colour()) const;

    const CountLayout& layout() const { return layout_; }
    const Array<unsigned>& counts() const { return counts_; }

private:
    const Stream& stream_;
    CountLayout layout_;
    Array<unsigned> counts_;
    Array<std::uint16_t> scratch_;
};

// How many elements of scratch the sorting kernels need; 0 if the picture is too large for them.
std::size_t density_scratch_size(Size picture);
void rasterise_density_cuda(const Stream& stream, const PlacedPoints& points, const Projection& projection,
                            CountLayout layout, std::uint16_t* scratch, unsigned* counts);

}  // namespace warpglass::points
