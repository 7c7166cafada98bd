#pragma once

#include <vector>

#include "kernels/fluid/tank.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::fluid {

constexpr float reach = 2;  // of a particle: about 30 others lie within it

// For each sorted point, the others within reach.
struct NeighbourLists {
    static constexpr int max_each = 64;

    int* entries;
    int* counts;
    // On the GPU the lists are interleaved, so that a warp reads one line; on the CPU each is contiguous.
    int point_stride, entry_stride;

    WARPGLASS_HD int& entry(std::size_t point, int k) const {
        return entries[static_cast<int>(point) * point_stride + k * entry_stride];
    }
};

// Sorts points into cells as wide as the reach, and lists each one's neighbours. The order depends on the input alone.
class NeighbourSearch {
public:
    NeighbourSearch(const Stream& stream, const Tank& tank);

    // The points lie in the tank. Those with a negative w are dropped, and `kept` are left.
    void sort(const Vec4* points, int count, int kept, Vec4* sorted);

    // Where each sorted point came from.
    const int* sources() const { return sources_.data(); }
    NeighbourLists lists();

private:
    void sum_counts(std::size_t level);

    const Stream& stream_;
    Lattice cells_;
    std::vector<Array<int>> starts_;  // of each cell, then of ever larger groups of cells
    Array<int> tickets_, arrivals_, sources_, entries_, counts_;
};

}  // namespace warpglass::fluid
