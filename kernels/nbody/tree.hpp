#pragma once

#include <memory>

#include "core/progress.hpp"
#include "kernels/nbody/hilbert.hpp"
#include "kernels/nbody/opening.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass::nbody {

enum class Quantity { acceleration, energy };

// One pass over the tree. Its arrays are in sorted order.
struct Walk {
    Octree tree;
    float theta;
    const float* tolerances;
    Point<float>* results;  // an acceleration, or a share of the energy in w
};

// The stages of the tree solver that each back end does in its own way. Only the CPU's are long enough to report.
class TreeStages {
public:
    virtual ~TreeStages() = default;

    // Stable. The result is in either the given arrays or the stages' own.
    virtual KeyedOrder sort(KeyedOrder unsorted, Progress& progress) = 0;
    // Makes the cells over the sorted bodies.
    virtual void build(const Octree& tree, const std::uint64_t* keys, Progress& progress) = 0;
    virtual void walk(const Walk& walk, Quantity quantity, Progress& progress) = 0;
};

std::unique_ptr<TreeStages> make_cpu_tree_stages(std::uint32_t bodies);
std::unique_ptr<TreeStages> make_cuda_tree_stages(const Stream& stream, std::uint32_t bodies);

void walk_on_cuda(const Stream& stream, int multiprocessors, const Walk& walk, Quantity quantity);

}  // namespace warpglass::nbody
