#include "kernels/points/nearest.hpp"

#include "kernels/values/picking.hpp"
#include "warpglass/compute/generate.hpp"

namespace warpglass::points {
namespace {

struct OfferPoint {
    PlacedPoints points;
    Projection projection;
    int width;
    std::uint64_t* keys;

    WARPGLASS_HD void operator()(std::size_t index) const {
        const Projected seen = projection(points(static_cast<std::int64_t>(index)));
        if (!seen.is_seen) return;
        std::uint64_t* held = keys + Size{width, seen.y}.area() + seen.x;
        const std::uint64_t key = depth_key(seen.depth, static_cast<std::uint32_t>(index));
#ifdef __CUDA_ARCH__
        if (key <= __ldcg(held)) return;
#endif
        atomic_max(held, key);
    }
};

struct KeyImage {
    const std::uint64_t* keys;
    Size size;

    WARPGLASS_HD std::uint64_t operator()(int x, int y) const {
        return x >= 0 && y >= 0 && x < size.width && y < size.height ? keys[Size{size.width, y}.area() + x] : 0;
    }
};

struct GrowPoint {
    KeyImage from;
    float radius;
    std::uint64_t* to;

    WARPGLASS_HD void operator()(int x, int y) const {
        const int reach = static_cast<int>(radius);
        std::uint64_t nearest = 0;
        for (int down = -reach; down <= reach; ++down) {
            for (int across = -reach; across <= reach; ++across) {
                if (static_cast<float>(across * across + down * down) <= radius * radius)
                    nearest = max(nearest, from(x + across, y + down));
            }
        }
        to[Size{from.size.width, y}.area() + x] = nearest;
    }
};

// Eye-dome lighting: a pixel darkens by how steeply its neighbours rise towards the eye.
struct ShadePoint {
    KeyImage keys;
    Colouring colours;
    Projection projection;
    float pixel_angle;
    int reach;
    Vec3 background;

    WARPGLASS_HD uchar4 operator()(int x, int y) const {
        const std::uint64_t key = keys(x, y);
        const float4 viewport = projection.viewport;
        const float column = static_cast<float>(x), row = static_cast<float>(y);
        if (key == 0 || column < viewport.x || row < viewport.y || column >= viewport.z || row >= viewport.w)
            return to_pixel(background);
        const Vec3 colour = colours(static_cast<std::uint32_t>(key));
        return to_pixel(pixel_angle > 0 ? colour * light(x, y, depth_of(key)) : colour);
    }

    WARPGLASS_HD float light(int x, int y, float depth) const {
        constexpr float max_slope = 24;
        const float per_depth = 1 / (depth * pixel_angle * static_cast<float>(reach));
        float rise = 0;
        for (int down = -1; down <= 1; ++down) {
            for (int across = -1; across <= 1; ++across) {
                // The light comes from the upper left, so a neighbour on that side casts more shade.
                const std::uint64_t other = keys(x + across * reach, y + down * reach);
                if (other != 0)
                    rise += clamp((depth - depth_of(other)) * per_depth, 0.0F, max_slope) *
                            (1 - 0.4F * static_cast<float>(across + down));
            }
        }
        const float farness = smoothstep(projection.usual_depths.x, projection.usual_depths.y, depth);
        return (0.38F + 0.62F / (1 + 0.045F * rise)) * (1.06F - 0.26F * farness);
    }
};

struct ShadePointWithDepth {
    ShadePoint shade;

    WARPGLASS_HD float2 operator()(int x, int y) const {
        const std::uint64_t key = shade.keys(x, y);
        const uchar4 colour = shade(x, y);
        return {static_cast<float>(colour.x | colour.y << 8 | colour.z << 16), key == 0 ? 0 : depth_of(key)};
    }
};

}  // namespace

DepthTiles::DepthTiles(Size picture) {
    for (;; ++(shift.x == shift.y ? shift.x : shift.y)) {
        count = {divide_up(picture.width, 1 << shift.x), divide_up(picture.height, 1 << shift.y)};
        if (count.area() <= max_count) return;
    }
}

NearestRasteriser::NearestRasteriser(const Stream& stream, Size picture)
    : stream_(stream),
      picture_(picture),
      keys_(stream, picture.area()),
      grown_(stream, picture.area()),
      shown_(keys_.data()),
      tiles_(picture),
      tile_memory_(stream, DepthTiles::max_count) {
    tiles_.farthest = tile_memory_.data();
}

void NearestRasteriser::rasterise(const PlacedPoints& points, const Projection& projection,
                                  [[maybe_unused]] Method method) {
    keys_.clear(stream_);
#if WARPGLASS_HAS_CUDA
    if (stream_.is_cuda() && method == Method::tuned)
        return rasterise_nearest_cuda(stream_, points, projection, picture_, tiles_, keys_.data());
#endif
    for_each(stream_, static_cast<std::size_t>(points.count()),
             OfferPoint{points, projection, picture_.width, keys_.data()});
}

template <class Pixel>
void NearestRasteriser::shade(const Colouring& colours, const Projection& projection, float radius, float pixel_angle,
                              ImageView<Pixel> screen, Vec3 background) {
    radius = min(radius, max_radius);
    shown_ = radius < 1 ? keys_.data() : grown_.data();
    if (radius >= 1) for_each(stream_, picture_, GrowPoint{{keys_.data(), picture_}, radius, grown_.data()});
    const ShadePoint shade{{shown_, picture_},         colours,   projection, pixel_angle,
                           1 + picture_.height / 1000, background};
    if constexpr (std::is_same_v<Pixel, uchar4>) {
        generate(stream_, screen, shade);
    } else {
        generate(stream_, screen, ShadePointWithDepth{shade});
    }
}

template void NearestRasteriser::shade(const Colouring&, const Projection&, float, float, ImageView<uchar4>, Vec3);
template void NearestRasteriser::shade(const Colouring&, const Projection&, float, float, ImageView<float2>, Vec3);

}  // namespace warpglass::points
