// The tree that both back ends build and walk.
//
// Bodies are sorted along a Hilbert curve, so each cell is a run of them. One array of sources holds the sorted bodies
// and then the cells' centres of mass. A far cell acts as a point mass, so bodies and cells share one inner loop. Each
// cell's quadrupole moment is computed only to know how wrong that is.
#pragma once

#include <bit>
#include <cstdint>

#include "kernels/nbody/hilbert.hpp"

namespace warpglass::nbody {

inline constexpr std::uint32_t max_children = 8;
// Up to this many bodies are cut into equal runs, which makes full leaves where octants would make nearly empty ones.
inline constexpr std::uint32_t max_run = 32;
// Octants use up the key; below them, equal runs divide up to 8^9 bodies with one key.
inline constexpr int max_levels = key_levels + 9;

// A bottom cell that is split by octants has over max_run bodies, which pay for the at most 21 such cells above it.
inline std::size_t max_cells(std::size_t bodies) {
    return bodies + bodies / 8 + 1;
}

// One to eight consecutive sources.
struct Children {
    std::uint32_t packed;

    WARPGLASS_HD static Children of(std::uint32_t first, std::uint32_t count) { return {first << 3 | (count - 1)}; }
    WARPGLASS_HD std::uint32_t first() const { return packed >> 3; }
    WARPGLASS_HD std::uint32_t count() const { return (packed & 7) + 1; }
};

// What a walk needs to know of a cell. As a point mass at distance r it is wrong by about
// quadrupole / r^2 + (remainder / r^2)^2 of its pull. All three numbers are areas, so none overflows before another.
struct alignas(16) Cell {
    float radius_squared;
    float quadrupole;
    float remainder;
    Children children;
};

// What only the build needs: the cell's bodies, and their second moments for each unit of mass.
struct alignas(16) Shape {
    float xx, yy, zz, xy, xz, yz;
    std::uint32_t begin, end;
};

struct Octree {
    std::uint32_t bodies;
    Point<float>* sources;  // Cell c is source bodies + c, and cell 0 is the root.
    Cell* cells;
    Shape* shapes;
    Softening<float> softening;

    WARPGLASS_HD bool is_cell(std::uint32_t source) const { return source >= bodies; }
};

// Where one of the eight parts of a cell begins. Some may be empty, but never all but one: the split is at the first
// octal digit in which the keys differ, so there are no chains of only children.
WARPGLASS_HD std::uint32_t part_begin(const std::uint64_t* keys, std::uint32_t begin, std::uint32_t end,
                                      std::uint32_t part) {
    const std::uint32_t count = end - begin;
    const std::uint64_t differing = keys[begin] ^ keys[end - 1];
    if (count <= max_run || differing == 0) {
        const std::uint32_t leaves = divide_up(count, max_children);
        const std::uint32_t parts = leaves < max_children ? leaves : max_children;
        return part < parts ? begin + count * part / parts : end;
    }
#ifdef __CUDA_ARCH__
    const int shift = (63 - __clzll(differing)) / 3 * 3;
#else
    const int shift = (63 - std::countl_zero(differing)) / 3 * 3;
#endif
    while (begin < end) {
        const std::uint32_t middle = (begin + end) / 2;
        if ((keys[middle] >> shift & 7) < part) {
            begin = middle + 1;
        } else {
            end = middle;
        }
    }
    return begin;
}

// Measured from the first child, so that bodies in one place give exactly that place.
WARPGLASS_HD Point<float> centre_of_mass(const Point<float>* sources, Children children) {
    const Point<float> origin = sources[children.first()];
    Point<float> sum{0, 0, 0, origin.w};
    for (std::uint32_t child = 1; child < children.count(); ++child) {
        const Point<float> p = sources[children.first() + child];
        sum = {sum.x + p.w * (p.x - origin.x), sum.y + p.w * (p.y - origin.y), sum.z + p.w * (p.z - origin.z),
               sum.w + p.w};
    }
    if (sum.w == 0) return origin;
    return {origin.x + sum.x / sum.w, origin.y + sum.y / sum.w, origin.z + sum.z / sum.w, sum.w};
}

// Completes a cell whose children are complete.
WARPGLASS_HD void summarise(const Octree& tree, std::uint32_t cell) {
    const Children children = tree.cells[cell].children;
    const Point<float> centre = centre_of_mass(tree.sources, children);
    Shape shape{};
    float radius = 0;
    for (std::uint32_t child = children.first(); child < children.first() + children.count(); ++child) {
        const Point<float> p = tree.sources[child];
        const float x = p.x - centre.x;
        const float y = p.y - centre.y;
        const float z = p.z - centre.z;
        const float weight = p.w > 0 ? p.w / centre.w : 0;
        const Shape inner = tree.is_cell(child) ? tree.shapes[child - tree.bodies] : Shape{};
        const float inner_radius = tree.is_cell(child) ? sqrtf(tree.cells[child - tree.bodies].radius_squared) : 0;
        shape.xx += weight * (inner.xx + x * x);
        shape.yy += weight * (inner.yy + y * y);
        shape.zz += weight * (inner.zz + z * z);
        shape.xy += weight * (inner.xy + x * y);
        shape.xz += weight * (inner.xz + x * z);
        shape.yz += weight * (inner.yz + y * z);
        radius = greater(inner_radius + sqrtf(x * x + y * y + z * z), radius);
    }
    const float trace = shape.xx + shape.yy + shape.zz;
    const float unit = 1 / (trace + tree.softening.squared);
    const float diagonal = softened_square((shape.xx - trace / 3) * unit, (shape.yy - trace / 3) * unit,
                                           (shape.zz - trace / 3) * unit, 0.0F);
    const float quadrupole =
        sqrtf(diagonal + 2 * softened_square(shape.xy * unit, shape.xz * unit, shape.yz * unit, 0.0F)) / unit;
    // An evenly filled cube has no quadrupole. What remains is its higher moments, and the trace that softening adds.
    const float remainder = sqrtf(trace) * sqrtf(0.1F * radius * radius + tree.softening.squared);
    tree.sources[tree.bodies + cell] = centre;
    tree.shapes[cell] = shape;
    tree.cells[cell] = {radius * radius, quadrupole, remainder, children};
}

}  // namespace warpglass::nbody
