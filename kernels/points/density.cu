#include "kernels/points/density.hpp"

#include "kernels/atomic_add.hpp"
#include "warpglass/compute/generate.hpp"

namespace warpglass::points {
namespace {

struct CountPoint {
    PlacedPoints points;
    Projection projection;
    CountLayout layout;
    unsigned* counts;

    WARPGLASS_HD void operator()(std::size_t index) const {
        const Projected seen = projection(points(static_cast<std::int64_t>(index)));
        if (seen.is_seen) atomic_add(counts + layout.index(seen.x, seen.y), 1U);
    }
};

struct ShadeCount {
    CountLayout layout;
    const unsigned* counts;
    ColourScale colours;
    Vec3 background;

    WARPGLASS_HD uchar4 operator()(int x, int y) const {
        const unsigned count = counts[layout.index(x, y)];
        if (count == 0) return to_pixel(background);
        return to_pixel(
            colours(colours.rebase.is_identity() ? static_cast<float>(count) : colours.rebase.to_working(count)));
    }
};

}  // namespace

DensityRasteriser::DensityRasteriser(const Stream& stream, Size picture)
    : stream_(stream), layout_{picture}, counts_(stream, Size{layout_.per_bin(), CountLayout::bins}.area()) {
#if WARPGLASS_HAS_CUDA
    if (stream.is_cuda() && density_scratch_size(picture) > 0)
        scratch_ = Array<std::uint16_t>(stream, density_scratch_size(picture));
#endif
}

void DensityRasteriser::rasterise(const PlacedPoints& points, const Projection& projection,
                                  [[maybe_unused]] Method method) {
    counts_.clear(stream_);
#if WARPGLASS_HAS_CUDA
    // Sorting pays once there are more points than pixels.
    if (method == Method::tuned && scratch_.size() > 0 && static_cast<std::size_t>(points.count()) > counts_.size())
        return rasterise_density_cuda(stream_, points, projection, layout_, scratch_.data(), counts_.data());
#endif
    for_each(stream_, static_cast<std::size_t>(points.count()),
             CountPoint{points, projection, layout_, counts_.data()});
}

void DensityRasteriser::shade(const ColourScale& colours, ImageView<uchar4> screen, Vec3 background) const {
    generate(stream_, screen, ShadeCount{layout_, counts_.data(), colours, background});
}

}  // namespace warpglass::points
