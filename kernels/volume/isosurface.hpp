#pragma once

#include <algorithm>

#include "kernels/mesh/vertex.hpp"
#include "kernels/volume/lighting.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::volume {

// The boundary of the voxels above a level, by surface nets: a vertex in each cell that it passes through, and a quad
// around each edge that it crosses. What is beyond the box or cut away counts as below, so the mesh is closed.
class Isosurface {
public:
    static constexpr unsigned max_quads = 1U << 25;

    struct Counts {
        unsigned vertices = 0;
        unsigned quads = 0;

        std::size_t indices() const { return std::size_t{6} * quads; }
    };

    Isosurface(const Stream& stream, Lattice size);

    // The greatest level that is outside.
    static int level_for(float threshold) {
        return std::min(static_cast<int>(clamp(threshold, 0.0F, 1.0F) * top_level), top_level - 1);
    }

    // Queues the search for the cells of a grid of that size.
    void find(const GridView& grid, float threshold);
    const Counts* counts_on_device() const { return totals_.back().data(); }
    Counts wait_for_counts() const { return totals_.back().download(stream_).front(); }
    // Makes room for this many vertices. Throws OutOfMemory.
    void reserve(std::size_t vertices);

    // Triangles run anticlockwise as seen from outside, and the vertices' colours hold their light. It writes as many
    // as there is room for, here and in both buffers, and zeroes the rest of the buffers.
    void write(const MediumView& medium, const LightView& light, Vec3 eye, BufferView<MeshVertex> vertices,
               BufferView<unsigned> indices);

private:
    const Stream& stream_;
    Lattice words_;  // each is 32 cells along x
    int level_ = 0;
    bool is_listed_ = false;
    Array<unsigned> inside_;
    std::vector<Array<Counts>> totals_;  // of each row, then of ever larger groups of rows
    Array<uint2> numbering_;
    Array<uint2> cells_;
};

}  // namespace warpglass::volume
