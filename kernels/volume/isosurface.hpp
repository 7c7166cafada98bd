#pragma once

#include "kernels/volume/lighting.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::volume {

struct alignas(16) Vertex {
    Vec3 place;
    uchar4 colour;  // lit
};

// The boundary of the voxels above a level, by surface nets: a vertex in each cell that it passes through, and a quad
// around each edge that it crosses. Beyond the box counts as below, so the mesh is closed. The grid must outlive this.
class Isosurface {
public:
    static constexpr unsigned max_quads = 1U << 25;

    struct Counts {
        unsigned vertices = 0;
        unsigned quads = 0;

        std::size_t indices() const { return std::size_t{6} * quads; }
    };

    Isosurface(const Stream& stream, const GridView& grid);

    // Finds the cells, and waits for their count. Throws InputError past most_quads, or OutOfMemory, and then has
    // nothing to write until it is called again.
    Counts find(float threshold);
    Counts counts() const { return counts_; }

    // Triangles run anticlockwise as seen from outside. Both buffers must be large enough; the rest of them is zeroed.
    void write(const MediumView& medium, const LightView& light, Vec3 eye, BufferView<Vertex> vertices,
               BufferView<unsigned> indices) const;

private:
    const Stream& stream_;
    GridView grid_;
    Lattice words_;  // each is 32 cells along x
    int level_ = 0;
    Counts counts_;
    Array<unsigned> inside_;
    std::vector<Array<Counts>> totals_;  // of each row, then of ever larger groups of rows
    Array<uint2> numbering_;
    Array<uint2> cells_;
};

}  // namespace warpglass::volume
