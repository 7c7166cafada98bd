// Which samples a triangle covers.
//
// Corners snap to 1/256 of a pixel and every test is in integers, so triangles that share an edge leave no gap. A pixel
// has four rows with one sample in each, at the places that OpenGL's four samples have.
#pragma once

#include "kernels/points/projection.hpp"
#include "kernels/values/ordered_bits.hpp"

namespace warpglass::mesh {

inline constexpr int samples = 4;
inline constexpr int subpixel_bits = 8, row_bits = subpixel_bits - 2;
inline constexpr int subpixels = 1 << subpixel_bits;

// In subpixels: of a row's samples within their pixels, and of the row within the picture.
WARPGLASS_HD int sample_x(int row) {
    return (0x3715 >> (row & 3) * 4 & 15) * (subpixels / 8);
}
WARPGLASS_HD int sample_y(int row) {
    return (row << row_bits) + subpixels / 8;
}

// A corner before the division by its depth, which is z. After it, x and y are in pixels.
WARPGLASS_HD Vec3 to_clip(const points::Projection& projection, Vec3 corner) {
    return {points::Projection::apply(projection.across, corner), points::Projection::apply(projection.down, corner),
            points::Projection::apply(projection.depth, corner)};
}

// Within this many pixels of the picture's corner, the products of the tests fit 64 bits.
inline constexpr float guard_band = 65536;

WARPGLASS_HD bool needs_clipping(Vec3 corner, float min_depth) {
    return !(corner.z >= min_depth && max(std::abs(corner.x), std::abs(corner.y)) <= guard_band * corner.z);
}

struct ScreenCorner {
    int x = 0, y = 0;    // in subpixels
    float nearness = 0;  // 1 / depth, which is linear on the screen

    // Of a corner that needs no clipping.
    WARPGLASS_HD static ScreenCorner of(Vec3 corner) {
        const float nearness = quick_inverse(corner.z), scale = nearness * subpixels;
        return {static_cast<int>(std::rint(corner.x * scale)), static_cast<int>(std::rint(corner.y * scale)), nearness};
    }

    // Of any corner, which it first moves to the front of the near plane, and near the guard band.
    WARPGLASS_HD static ScreenCorner of_any(Vec3 corner, float min_depth) {
        const float depth = max(corner.z, min_depth), reach = 2 * guard_band * depth;
        return of({clamp(corner.x, -reach, reach), clamp(corner.y, -reach, reach), depth});
    }
};

// Where an edge crosses a plane, from the heights of its ends. It is measured from the upper end, so that both
// triangles along the edge get the same corner.
WARPGLASS_HD Vec3 crossing(Vec3 from, float from_height, Vec3 to, float to_height) {
    const bool falls = from_height > to_height;
    return mix(falls ? from : to, falls ? to : from, max(from_height, to_height) / std::abs(from_height - to_height));
}

// What is left of a triangle in front of the near plane and within the guard band.
struct Polygon {
    static constexpr int max_corners = 8;

    ScreenCorner corners[max_corners];
    int count = 3;

    WARPGLASS_OUT_OF_LINE Polygon(Vec3 a, Vec3 b, Vec3 c, float min_depth) {
        Vec3 kept[max_corners]{a, b, c};
        if (needs_clipping(a, min_depth) || needs_clipping(b, min_depth) || needs_clipping(c, min_depth)) {
            const Vec4 planes[]{{{0, 0, 1}, -min_depth},
                                {{1, 0, guard_band}, 0},
                                {{-1, 0, guard_band}, 0},
                                {{0, 1, guard_band}, 0},
                                {{0, -1, guard_band}, 0}};
            for (const Vec4& plane : planes) cut(plane, kept);
        }
        // Rounding can leave a cut of a vast triangle far from its plane.
        for (int i = 0; i < count; ++i) corners[i] = ScreenCorner::of_any(kept[i], min_depth);
    }

private:
    WARPGLASS_HD void cut(Vec4 plane, Vec3 (&kept)[max_corners]) {
        Vec3 given[max_corners];
        const int given_count = count;
        for (int i = 0; i < given_count; ++i) given[i] = kept[i];
        count = 0;
        for (int i = 0; i < given_count; ++i) {
            const Vec3 from = given[i], to = given[i + 1 < given_count ? i + 1 : 0];
            const float from_height = points::Projection::apply(plane, from),
                        to_height = points::Projection::apply(plane, to);
            if (from_height >= 0 && count < max_corners) kept[count++] = from;
            if ((from_height >= 0) != (to_height >= 0) && count < max_corners)
                kept[count++] = crossing(from, from_height, to, to_height);
        }
    }
};

// The greatest key is that of the nearest triangle, and among equals of the first. 0 is none.
WARPGLASS_HD std::uint64_t visibility_key(float nearness, std::uint32_t triangle) {
    return std::uint64_t{bits_as<std::uint32_t>(nearness)} << 32 | ~triangle;
}
WARPGLASS_HD std::uint32_t triangle_in(std::uint64_t key) {
    return ~static_cast<std::uint32_t>(key);
}
WARPGLASS_HD float nearness_in(std::uint64_t key) {
    return bits_as<float>(static_cast<std::uint32_t>(key >> 32));
}

// A triangle that faces either way. Area is an integer that holds the product of any two of its sides.
template <class Area>
struct ScreenTriangle {
    ScreenCorner a, b, c;

    // Twice the signed area between an edge and a place.
    WARPGLASS_HD static Area area_with(ScreenCorner from, ScreenCorner to, int x, int y) {
        return Area{from.x - x} * (to.y - y) - Area{from.y - y} * (to.x - x);
    }

    // The nearness at a place, or 0 if it is not covered.
    WARPGLASS_HD float nearness_at(int x, int y) const {
        const Area u = area_with(b, c, x, y), v = area_with(c, a, x, y), w = area_with(a, b, x, y), whole = u + v + w;
        if ((whole > 0 ? u | v | w : -u | -v | -w) < 0 || whole == 0) return 0;
        // A place on an edge counts as lying a little to the right, and less than that below.
        const auto is_lost = [&](Area part, ScreenCorner from, ScreenCorner to) {
            return part == 0 && ((from.y != to.y ? from.y - to.y : to.x - from.x) > 0) != (whole > 0);
        };
        if (is_lost(u, b, c) || is_lost(v, c, a) || is_lost(w, a, b)) return 0;
        return a.nearness +
               (static_cast<float>(v) * (b.nearness - a.nearness) + static_cast<float>(w) * (c.nearness - a.nearness)) /
                   static_cast<float>(whole);
    }

    // True if one edge has a whole square outside it.
    WARPGLASS_HD bool misses(int left, int top, int side) const {
        const bool is_positive = area_with(a, b, c.x, c.y) > 0;
        const auto excludes = [&](ScreenCorner from, ScreenCorner to) {
            const Area inmost = area_with(from, to, (from.y > to.y) == is_positive ? left + side : left,
                                          (to.x > from.x) == is_positive ? top + side : top);
            return is_positive ? inmost < 0 : inmost > 0;
        };
        return excludes(a, b) || excludes(b, c) || excludes(c, a);
    }
};

}  // namespace warpglass::mesh
