#pragma once

#include "core/vec3.hpp"
#include "warpglass/compute/types.hpp"

namespace warpglass::volume {

// A voxel: 0 at the low end of the window and top_level at its high end. Sampled, it is from 0 to 1.
using Level = std::uint16_t;
constexpr int top_level = 65535;

// Cells in a block, numbered with x fastest.
struct Lattice {
    int x = 1, y = 1, z = 1;

    WARPGLASS_HD std::size_t count() const { return static_cast<std::size_t>(x) * y * z; }
    WARPGLASS_HD unsigned index(int i, int j, int k) const { return (static_cast<unsigned>(k) * y + j) * x + i; }
    WARPGLASS_HD int3 cell(unsigned index) const {
        const unsigned row = index / x;
        return {static_cast<int>(index % x), static_cast<int>(row % y), static_cast<int>(row / y)};
    }
    WARPGLASS_HD bool contains(int i, int j, int k) const {
        return i >= 0 && j >= 0 && k >= 0 && i < x && j < y && k < z;
    }
    WARPGLASS_HD Vec3 sides() const { return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)}; }
    bool operator==(const Lattice&) const = default;
    int along(int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
    int longest() const { return x > y && x > z ? x : y > z ? y : z; }
};

WARPGLASS_HD Vec3 corner_of(int3 cell) {
    return {static_cast<float>(cell.x), static_cast<float>(cell.y), static_cast<float>(cell.z)};
}
WARPGLASS_HD Vec3 centre_of(int3 cell) {
    return corner_of(cell) + Vec3{0.5F, 0.5F, 0.5F};
}

// Never infinite, so that a ray along an axis needs no case of its own.
WARPGLASS_HD Vec3 reciprocal(Vec3 v) {
    const auto inverse = [](float part) { return std::abs(part) > 1e-20F ? 1 / part : 1e20F; };
    return {inverse(v.x), inverse(v.y), inverse(v.z)};
}

}  // namespace warpglass::volume
