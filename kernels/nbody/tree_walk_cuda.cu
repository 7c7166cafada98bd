// One warp walks the tree for a group of 32 neighbours, one in each lane.
//
// It alternates between two roles. As a walker, each lane tests one source: the children of four opened cells at a
// time. Sources that pass go on a list in shared memory. When that holds 32, every lane sums all of them for its own
// body, with no branches. Bound by instruction issue: 13 instructions for each pull, and a fifth more for the walk.
#include <algorithm>

#include "kernels/nbody/tree.hpp"
#include "warpglass/compute/cuda_check.hpp"

namespace warpglass::nbody {
namespace {

constexpr std::uint32_t warps = 4;
// The stack stays sorted by level, and the entries of one level all come from one round of 32 tests.
constexpr int stack_size = 32 * max_levels;

__device__ __forceinline__ float warp_min(float value) {
    for (int distance = 16; distance > 0; distance /= 2) value = fminf(value, __shfl_xor_sync(~0U, value, distance));
    return value;
}

__device__ __forceinline__ Group group_of(Point<float> body, float tolerance) {
    const Box box{{warp_min(body.x), warp_min(body.y), warp_min(body.z)},
                  {-warp_min(-body.x), -warp_min(-body.y), -warp_min(-body.z)}};
    return {box, warp_min(tolerance)};
}

struct Walker {
    Point<float> body;
    float tolerance;
    Children* stack;
    Point<float>* list;
    std::uint32_t lane;
    std::uint32_t depth = 1;
    std::uint32_t listed = 0;

    __device__ __forceinline__ bool is_far_from_all(const Octree& tree, std::uint32_t source) const {
        const Point<float> centre = tree.sources[source];
        const float square =
            softened_square(centre.x - body.x, centre.y - body.y, centre.z - body.z, tree.softening.squared);
        return __all_sync(~0U, is_far(tree.cells[source - tree.bodies], centre.w, square, tolerance));
    }

    // Tests the children of the top four entries. Each goes on the stack or on the list, in the order of the lanes.
    __device__ __forceinline__ void advance(const Octree& tree, const Group& group) {
        const std::uint32_t popped = min(depth, 4U);
        depth -= popped;
        const Children family = stack[depth + min(lane / 8, popped - 1)];
        const std::uint32_t source = family.first() + lane % 8;
        const bool present = lane / 8 < popped && lane % 8 < family.count();

        Point<float> centre{};
        Cell cell{};
        if (present) centre = tree.sources[source];
        const bool is_cell = present && tree.is_cell(source);
        if (is_cell) cell = tree.cells[source - tree.bodies];
        bool open = is_cell & !group.is_far_from(cell, centre, tree.softening.squared);

        const bool doubtful = open & group.dwarfs(cell) & tree.is_cell(cell.children.first());
        for (std::uint32_t doubts = __ballot_sync(~0U, doubtful); doubts != 0; doubts &= doubts - 1) {
            const std::uint32_t owner = __ffs(doubts) - 1;
            if (is_far_from_all(tree, __shfl_sync(~0U, source, owner)) && lane == owner) open = false;
        }

        const std::uint32_t opened = __ballot_sync(~0U, open);
        const std::uint32_t accepted = __ballot_sync(~0U, present && !open);
        const std::uint32_t lower_lanes = (1U << lane) - 1;
        __syncwarp();
        if (open) stack[depth + __popc(opened & lower_lanes)] = cell.children;
        if (present && !open) list[listed + __popc(accepted & lower_lanes)] = centre;
        depth += __popc(opened);
        listed += __popc(accepted);
        __syncwarp();
    }

    // Takes 32 sources off the list. The last batch is filled up with massless ones.
    __device__ __forceinline__ const Point<float>* take_batch() {
        if (listed < 32) {
            __syncwarp();  // Another lane may still be reading the batch before.
            if (lane >= listed) list[lane] = {};
            listed = 32;
            __syncwarp();
        }
        listed -= 32;
        return list + listed;
    }
};

template <Quantity quantity>
__global__ void __launch_bounds__(32 * warps, 8)
    walk_groups(const WARPGLASS_GRID_CONSTANT Walk walk, std::uint32_t first_group) {
    __shared__ Children stacks[warps][stack_size];
    __shared__ Point<float> lists[warps][64];

    const Octree& tree = walk.tree;
    const std::uint32_t lane = threadIdx.x % 32;
    const std::uint32_t warp = threadIdx.x / 32;
    const std::uint32_t first = (first_group + blockIdx.x * warps + warp) * group_size;
    if (first >= tree.bodies) return;

    // Spare lanes repeat the last body.
    const std::uint32_t index = min(first + lane, tree.bodies - 1);
    const Point<float> body = tree.sources[index];
    Walker walker{body, walk.tolerances[index], stacks[warp], lists[warp], lane};
    const Group group = group_of(body, walker.tolerance);
    if (lane == 0) walker.stack[0] = Children::of(tree.bodies, 1);
    __syncwarp();

    Point<float> sum{};
    float depth = 0, mass_here = 0;
    while (walker.depth > 0 || walker.listed > 0) {
        while (walker.depth > 0 && walker.listed < 32) walker.advance(tree, group);
        const Point<float>* batch = walker.take_batch();
#pragma unroll
        for (int i = 0; i < 32; ++i) {
            const Point<float> source = batch[i];
            if constexpr (quantity == Quantity::acceleration) {
                add_pull(source, body.x, body.y, body.z, tree.softening.squared, sum.x, sum.y, sum.z);
            } else {
                add_potential(source, body.x, body.y, body.z, tree.softening.squared, depth, mass_here);
            }
        }
    }
    if (quantity == Quantity::energy) sum.w = energy_share(body.w, depth, mass_here, tree.softening);
    if (first + lane < tree.bodies) walk.results[index] = sum;
}

}  // namespace

void walk_on_cuda(const Stream& stream, int multiprocessors, const Walk& walk, Quantity quantity) {
    const auto kernel =
        quantity == Quantity::energy ? walk_groups<Quantity::energy> : walk_groups<Quantity::acceleration>;
    const std::uint32_t blocks = divide_up(walk.tree.bodies, warps * group_size);
    // Lists lengthen as theta shrinks. This keeps a launch to some tens of milliseconds on any card.
    const auto blocks_per_launch =
        static_cast<std::uint32_t>(multiprocessors * (8 + 4096 * walk.theta * walk.theta * walk.theta));
    for (std::uint32_t done = 0; done < blocks; done += blocks_per_launch) {
        kernel<<<std::min(blocks - done, blocks_per_launch), 32 * warps, 0, stream.handle()>>>(walk, done * warps);
    }
    check_launch("tree walk");
}

}  // namespace warpglass::nbody
