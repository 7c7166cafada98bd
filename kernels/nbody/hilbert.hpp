#pragma once

#include <cstdint>

#include "kernels/nbody/point.hpp"

namespace warpglass::nbody {

inline constexpr int key_levels = 21;  // Three bits each.

// Moves bit i to bit 3 i.
WARPGLASS_HD std::uint64_t spread_bits(std::uint64_t bits) {
    bits = (bits | bits << 32) & 0x001f00000000ffff;
    bits = (bits | bits << 16) & 0x001f0000ff0000ff;
    bits = (bits | bits << 8) & 0x100f00f00f00f00f;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3;
    return (bits | bits << 2) & 0x1249249249249249;
}

// The place of a grid point along a Hilbert curve. As with Morton keys, every octree cell is one run of keys. Unlike
// them, the curve never jumps, so any run of sorted bodies is a compact group.
WARPGLASS_HD std::uint64_t hilbert_key(std::uint32_t x, std::uint32_t y, std::uint32_t z) {
    // Each octant holds the whole curve again, mirrored and with its axes exchanged: undo that for the bits below.
    for (std::uint32_t bit = 1U << (key_levels - 1); bit > 1; bit >>= 1) {
        const std::uint32_t below = bit - 1;
        const auto orient = [&](std::uint32_t& axis) {
            const bool mirrored = (axis & bit) != 0;
            const std::uint32_t exchanged = mirrored ? 0 : (x ^ axis) & below;
            axis ^= exchanged;
            x ^= mirrored ? below : exchanged;
        };
        orient(x);
        orient(y);
        orient(z);
    }
    // The octants are now visited in Gray code order, which a running exclusive-or turns into counting order.
    std::uint64_t key = spread_bits(x) << 2 | spread_bits(y) << 1 | spread_bits(z);
    for (int shift = 1; shift < 64; shift *= 2) key ^= key >> shift;
    return key;
}

// Starts empty.
struct Box {
    float3 low{INFINITY, INFINITY, INFINITY};
    float3 high{-INFINITY, -INFINITY, -INFINITY};

    WARPGLASS_HD static Box at(Point<float> p) { return {{p.x, p.y, p.z}, {p.x, p.y, p.z}}; }

    WARPGLASS_HD void merge(const Box& other) {
        low = {lesser(low.x, other.low.x), lesser(low.y, other.low.y), lesser(low.z, other.low.z)};
        high = {greater(high.x, other.high.x), greater(high.y, other.high.y), greater(high.z, other.high.z)};
    }

    WARPGLASS_HD float longest_side() const { return greater(high.x - low.x, greater(high.y - low.y, high.z - low.z)); }
};

// The cube that the keys divide.
struct Grid {
    float3 corner;
    float points_per_length;
    float bulk_size;

    // It fits the box round all bodies, unless that reaches far beyond their bulk: one runaway must not squeeze the
    // rest into a single key. Bodies outside take the key of the nearest face, which costs time but no accuracy.
    WARPGLASS_HD static Grid fit(const Box& all, const Box& bulk) {
        const float size = greater(bulk.longest_side() > 0 ? bulk.longest_side() : all.longest_side(), 1e-18F);
        const float reach = 64 * size;
        const Box kept{{greater(all.low.x, bulk.low.x - reach), greater(all.low.y, bulk.low.y - reach),
                        greater(all.low.z, bulk.low.z - reach)},
                       {lesser(all.high.x, bulk.high.x + reach), lesser(all.high.y, bulk.high.y + reach),
                        lesser(all.high.z, bulk.high.z + reach)}};
        return {kept.low, (1 << key_levels) / greater(kept.longest_side(), size), size};
    }

    WARPGLASS_HD std::uint64_t key(Point<float> p) const {
        const auto along = [this](float offset) {
            return static_cast<std::uint32_t>(lesser(greater(offset * points_per_length, 0), (1 << key_levels) - 1));
        };
        return hilbert_key(along(p.x - corner.x), along(p.y - corner.y), along(p.z - corner.z));
    }
};

struct KeyedOrder {
    std::uint64_t* keys;
    std::uint32_t* order;  // original indices
};

}  // namespace warpglass::nbody
