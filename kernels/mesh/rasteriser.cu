// Each sample is 64 bits, a nearness above a triangle's number, and an atomic maximum keeps the nearest.
//
// One thread loads and projects each triangle. In a large mesh nearly all are far smaller than a pixel, and that thread
// tests the few samples in their bounds. Limit: instruction issue, at about 380 instructions for a triangle.
// The others go on a list, which numbers the tiles that they touch. Warps share those tiles evenly, so a few huge
// triangles among tiny ones hold nothing up.
#include "kernels/mesh/rasteriser.hpp"

#include <algorithm>

#include "kernels/mesh/coverage.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::mesh {
namespace {

constexpr int max_small_side = 8 * subpixels;
constexpr int tile_side = 32;  // pixels
constexpr int warp_size = 32, warps_per_multiprocessor = 32;

// For each multiprocessor. At worst, a launch of either takes a tenth of a second on a small card.
constexpr std::uint32_t triangles_per_launch = 1 << 18, tiles_per_launch = 1 << 15;
// Wrong indices make every triangle span the picture, and a frame of those must still end.
constexpr std::uint64_t max_tile_launches = 64;

// Summing every normal would take most of the time of a larger mesh. There, only a triangle that is large enough for
// its light to vary, and is near the picture, adds its own.
constexpr std::int64_t max_triangles_with_all_normals = 1 << 22;

// In subpixels, ends included.
struct Bounds {
    int left = INT32_MAX, top = INT32_MAX, right = INT32_MIN, bottom = INT32_MIN;

    WARPGLASS_HD void add(ScreenCorner corner) {
        left = min(left, corner.x), top = min(top, corner.y);
        right = max(right, corner.x), bottom = max(bottom, corner.y);
    }
    // The start of an edge if that lies in front of the near plane, and where the edge crosses the plane.
    WARPGLASS_HD void add_edge(Vec3 from, Vec3 to, float min_depth) {
        if (from.z >= min_depth) add(ScreenCorner::of_any(from, min_depth));
        if ((from.z >= min_depth) != (to.z >= min_depth))
            add(ScreenCorner::of_any(crossing(from, from.z - min_depth, to, to.z - min_depth), min_depth));
    }
    WARPGLASS_HD int side() const { return max(right - left, bottom - top); }
    WARPGLASS_HD bool is_near(Size picture, int margin) const {
        return min(right, bottom) >= -margin && left - margin < picture.width * subpixels &&
               top - margin < picture.height * subpixels;
    }
};

WARPGLASS_HD std::uint32_t tiles_along(int first, int last) {
    return (last - first) / tile_side + 1;
}

WARPGLASS_HD std::uint64_t tiles_of(const LargeTriangle& large) {
    return tiles_along(large.left, large.right) * tiles_along(large.top, large.bottom);
}

struct LargeList {
    LargeTriangle* triangles;
    std::uint64_t room;
    LargeWork* work;
};

struct DrawSmall {
    Visibility visibility;
    LargeList list;
    NormalSum* normal_sums;
    std::uint32_t first;

    WARPGLASS_HD void operator()(std::size_t index) const {
        const std::uint32_t number = first + static_cast<std::uint32_t>(index);
        Triangle triangle;
        if (!visibility.triangles.load(number, triangle)) return;
        const points::Projection& projection = visibility.projection;
        const Vec3 a = to_clip(projection, triangle.corners[0]), b = to_clip(projection, triangle.corners[1]),
                   c = to_clip(projection, triangle.corners[2]);
        const float min_depth = projection.min_depth;
        bool adds_normal = visibility.triangles.count() <= max_triangles_with_all_normals;
        Bounds bounds;
        if (needs_clipping(a, min_depth) || needs_clipping(b, min_depth) || needs_clipping(c, min_depth)) {
            bounds.add_edge(a, b, min_depth);
            bounds.add_edge(b, c, min_depth);
            bounds.add_edge(c, a, min_depth);
            if (bounds.is_near(visibility.picture, 0)) add_to_list(bounds, number), adds_normal = true;
        } else {
            const ScreenTriangle<int> seen{ScreenCorner::of(a), ScreenCorner::of(b), ScreenCorner::of(c)};
            bounds.add(seen.a);
            bounds.add(seen.b);
            bounds.add(seen.c);
            if (bounds.side() <= max_small_side) {
                draw(seen, bounds, number);
            } else if (bounds.is_near(visibility.picture, 0)) {
                add_to_list(bounds, number);
            }
            adds_normal |= bounds.side() >= subpixels / 2 && bounds.is_near(visibility.picture, 4 * bounds.side());
        }
        if (adds_normal && normal_sums != nullptr) NormalSum::add(triangle, normal_sums);
    }

    WARPGLASS_HD void draw(const ScreenTriangle<int>& seen, Bounds bounds, std::uint32_t number) const {
        const Size picture = visibility.picture;
        const int last_row = min((bounds.bottom - sample_y(0)) >> row_bits, samples * picture.height - 1);
        for (int row = max(((bounds.top - sample_y(0) - 1) >> row_bits) + 1, 0); row <= last_row; ++row) {
            const int offset = sample_x(row), last = min((bounds.right - offset) >> subpixel_bits, picture.width - 1);
            for (int column = max(((bounds.left - offset - 1) >> subpixel_bits) + 1, 0); column <= last; ++column) {
                const float nearness = seen.nearness_at(column * subpixels + offset, sample_y(row));
                if (nearness > 0) atomic_max(&visibility.key(column, row), visibility_key(nearness, number));
            }
        }
    }

    WARPGLASS_HD void add_to_list(Bounds bounds, std::uint32_t number) const {
        const Size picture = visibility.picture;
        const auto pixel = [](int place, int side) {
            return static_cast<std::uint16_t>(clamp(place >> subpixel_bits, 0, side - 1));
        };
        LargeTriangle large{0,
                            number,
                            pixel(bounds.left, picture.width),
                            pixel(bounds.top, picture.height),
                            pixel(bounds.right, picture.width),
                            pixel(bounds.bottom, picture.height)};
        const LargeWork before{
            atomic_add(&list.work->packed, (std::uint64_t{1} << LargeWork::tile_bits) + tiles_of(large))};
        large.first_tile = before.tiles();
        if (before.triangles() < list.room) list.triangles[before.triangles()] = large;
    }
};

// Each warp takes a run of tiles. Its lanes are the samples of eight pixels in a row.
struct DrawLarge {
    Visibility visibility;
    LargeList list;
    std::uint64_t first_tile, max_tiles;
    std::uint32_t warps;

    WARPGLASS_HD void operator()(std::size_t thread) const {
        const LargeWork work = *list.work;
        if (work.tiles() <= first_tile) return;
        const std::uint64_t tiles = min(work.tiles() - first_tile, max_tiles), warp = thread / warp_size;
        const std::uint64_t end = first_tile + tiles * (warp + 1) / warps, listed = min(work.triangles(), list.room);
        std::uint64_t tile = first_tile + tiles * warp / warps;
        if (tile == end) return;
        for (std::uint64_t place = place_of(tile, listed); place < listed && tile < end; ++place) {
            const LargeTriangle large = list.triangles[place];
            const std::uint64_t stop = min(large.first_tile + tiles_of(large), end);
            if (tile < large.first_tile || stop <= tile) return;  // The list had no room for the rest.
            draw(large, static_cast<std::uint32_t>(tile - large.first_tile),
                 static_cast<std::uint32_t>(stop - large.first_tile), static_cast<int>(thread % warp_size));
            tile = stop;
        }
    }

    WARPGLASS_HD std::uint64_t place_of(std::uint64_t tile, std::uint64_t listed) const {
        std::uint64_t low = 0;
        for (std::uint64_t high = listed; high - low > 1;) {
            const std::uint64_t middle = (low + high) / 2;
            (list.triangles[middle].first_tile <= tile ? low : high) = middle;
        }
        return low;
    }

    WARPGLASS_HD void draw(const LargeTriangle& large, std::uint32_t from, std::uint32_t to, int lane) const {
        Triangle triangle;
        if (!visibility.triangles.load(large.number, triangle)) return;
        const points::Projection& projection = visibility.projection;
        const Polygon polygon(to_clip(projection, triangle.corners[0]), to_clip(projection, triangle.corners[1]),
                              to_clip(projection, triangle.corners[2]), projection.min_depth);
        const std::uint32_t across = tiles_along(large.left, large.right);
        for (int corner = 2; corner < polygon.count; ++corner) {
            const ScreenTriangle<std::int64_t> seen{polygon.corners[0], polygon.corners[corner - 1],
                                                    polygon.corners[corner]};
            for (std::uint32_t tile = from; tile < to; ++tile) {
                const int left = large.left + static_cast<int>(tile % across) * tile_side,
                          top = large.top + static_cast<int>(tile / across) * tile_side;
                if (seen.misses(left * subpixels, top * subpixels, tile_side * subpixels)) continue;
                const int right = min(left + tile_side - 1, large.right),
                          bottom = min(top + tile_side - 1, large.bottom);
                for (int row = top * samples + lane % samples; row / samples <= bottom; row += samples) {
                    for (int column = left + lane / samples; column <= right; column += warp_size / samples) {
                        const float nearness = seen.nearness_at(column * subpixels + sample_x(row), sample_y(row));
                        if (nearness > 0)
                            atomic_max(&visibility.key(column, row), visibility_key(nearness, large.number));
                    }
                }
            }
        }
    }
};

}  // namespace

Rasteriser::Rasteriser(const Stream& stream, Size picture)
    : stream_(stream),
      picture_(picture),
      multiprocessors_(stream.device().info().multiprocessors),
      keys_(stream, samples * picture.area()),
      // That is room for eight layers of the smallest listed triangles over the whole picture.
      large_(stream, picture.area() / 4 + 1),
      work_(stream, 1) {}

Visibility Rasteriser::rasterise(const Triangles& triangles, const VertexSource& source,
                                 const points::Projection& projection) {
    const Visibility visibility{triangles, projection, picture_, keys_.data()};
    const LargeList list{large_.data(), large_.size(), work_.data()};
    keys_.clear(stream_);
    work_.clear(stream_);
    source.clear_normals(stream_, triangles);

    const auto count = static_cast<std::uint32_t>(triangles.count());
    const std::uint32_t batch = multiprocessors_ * triangles_per_launch;
    for (std::uint32_t first = 0; first < count; first += batch)
        for_each(stream_, std::min(batch, count - first), DrawSmall{visibility, list, source.normal_sums, first});

    const std::uint32_t warps = multiprocessors_ * warps_per_multiprocessor,
                        tiles = multiprocessors_ * tiles_per_launch;
    for (std::uint64_t launch = 0; launch < tile_launches_; ++launch)
        for_each(stream_, std::size_t{warps} * warp_size, DrawLarge{visibility, list, launch * tiles, tiles, warps});
    return visibility;
}

Rasteriser::Room Rasteriser::make_room(LargeWork work) {
    const std::uint64_t tiles = std::uint64_t{multiprocessors_} * tiles_per_launch;
    const bool had_room = work.triangles() <= large_.size() && work.tiles() <= tile_launches_ * tiles;
    // With room to spare, so that a camera that moves seldom outruns it.
    tile_launches_ = std::min(2 * work.tiles() / tiles + 1, max_tile_launches);
    if (work.tiles() > tile_launches_ * tiles) return Room::exhausted;
    try {
        if (work.triangles() > large_.size()) large_ = Array<LargeTriangle>(stream_, work.triangles() * 3 / 2);
    } catch (const OutOfMemory&) {
        return Room::exhausted;
    }
    return had_room ? Room::enough : Room::grown;
}

}  // namespace warpglass::mesh
