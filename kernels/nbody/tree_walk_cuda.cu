// One warp walks the tree for a group of 32 neighbours, one in each lane.
//
// It alternates between two roles. As a walker, each lane tests one source: the children of four opened cells at a
// time. Two in three of the sources that pass are far enough for the group's series, of which each lane sums a part.
// The rest go on a list in shared memory. When that holds 32, every lane sums all of them for its own body, with no
// branches. Limit: instruction issue, which the two roles share about equally.
#include <algorithm>

#include "kernels/nbody/expansion.hpp"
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

__device__ __forceinline__ float warp_sum(float value) {
    for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
    return value;
}

// Pushes the items of some lanes onto a stack in shared memory, in the order of the lanes.
template <class Item>
__device__ __forceinline__ void push(Item* stack, std::uint32_t& count, Item item, bool is_wanted) {
    const std::uint32_t wanted = __ballot_sync(~0U, is_wanted);
    std::uint32_t lower_lanes;
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lower_lanes));
    if (is_wanted) stack[count + __popc(wanted & lower_lanes)] = item;
    count += __popc(wanted);
}

__device__ __forceinline__ Group group_of(Point<float> body, float tolerance) {
    const Box box{{warp_min(body.x), warp_min(body.y), warp_min(body.z)},
                  {-warp_min(-body.x), -warp_min(-body.y), -warp_min(-body.z)}};
    return {box, warp_min(tolerance)};
}

// Without softening, the least radius keeps bodies that share a place out of their own series.
__device__ __forceinline__ Sphere sphere_of(const Box& box, Point<float> body, Softening<float> softening) {
    const Vec3 centre = Vec3{box.low.x + box.high.x, box.low.y + box.high.y, box.low.z + box.high.z} * 0.5F;
    const float least = softening.depth > 0 ? 1e-30F : softening.squared;
    const float square = softened_square(body.x - centre.x, body.y - centre.y, body.z - centre.z, least);
    return {centre, sqrtf(-warp_min(-square))};
}

struct WarpSpace {
    Point<float> list[64];
    Children stack[stack_size];
};

struct Walker {
    Point<float> body;
    float tolerance;
    WarpSpace* space;
    std::uint32_t lane;
    std::uint32_t depth = 1, listed = 0;
    Expansion series{};

    __device__ __forceinline__ bool is_far_from_all(const Octree& tree, std::uint32_t source) const {
        const Point<float> centre = tree.sources[source];
        const float square =
            softened_square(centre.x - body.x, centre.y - body.y, centre.z - body.z, tree.softening.squared);
        return __all_sync(~0U, is_far(tree.cells[source - tree.bodies], centre.w, square, tolerance));
    }

    // Tests the children of the top four entries. Each goes on the stack, into the series or on the list.
    __device__ __forceinline__ void advance(const Octree& tree, const Group& group, const Sphere& sphere) {
        const std::uint32_t popped = min(depth, 4U);
        depth -= popped;
        const Children family = space->stack[depth + min(lane / 8, popped - 1)];
        // A spare lane repeats a source, and a body takes the root's cell, since that is cheaper than not loading.
        const std::uint32_t source = family.first() + min(lane % 8, family.count() - 1);
        const bool present = (lane / 8 < popped) & (lane % 8 < family.count());
        const Point<float> centre = tree.sources[source];
        const Cell cell = tree.cells[max(source, tree.bodies) - tree.bodies];
        const bool is_near = present & tree.is_cell(source) & !group.is_far_from(cell, centre, tree.softening.squared);

        std::uint32_t opened = __ballot_sync(~0U, is_near);
        const bool doubtful = is_near & group.dwarfs(cell) & tree.is_cell(cell.children.first());
        for (std::uint32_t doubts = __ballot_sync(~0U, doubtful); doubts != 0; doubts &= doubts - 1) {
            const std::uint32_t owner = __ffs(doubts) - 1;
            if (is_far_from_all(tree, __shfl_sync(~0U, source, owner))) opened &= ~(1U << owner);
        }
        const bool open = (opened >> lane & 1) != 0, passes = present & !open;

        const Expansion::Source seen(centre, sphere, tree.softening.squared);
        const bool fits = passes & seen.fits(group.tolerance);
        if (fits) series.add(seen);
        __syncwarp();  // Another lane may still be reading the stack or the list.
        push(space->stack, depth, cell.children, open);
        push(space->list, listed, centre, passes & !fits);
        __syncwarp();
    }
};

// A body's sums over the sources that are too near for the series.
template <Quantity quantity>
struct NearSums {
    Point<float> body;
    float softening_squared;
    Point<float> pull{};
    float depth = 0, mass_here = 0;

    template <int count>
    __device__ __forceinline__ void add(const Point<float>* sources) {
#pragma unroll
        for (int i = 0; i < count; ++i) {
            const Point<float> source = sources[i];
            if constexpr (quantity == Quantity::acceleration) {
                add_pull(source, body.x, body.y, body.z, softening_squared, pull.x, pull.y, pull.z);
            } else {
                add_potential(source, body.x, body.y, body.z, softening_squared, depth, mass_here);
            }
        }
    }
};

template <Quantity quantity>
__global__ void __launch_bounds__(32 * warps, 7)
    walk_groups(const WARPGLASS_GRID_CONSTANT Walk walk, std::uint32_t first_group) {
    __shared__ WarpSpace spaces[warps];

    const Octree& tree = walk.tree;
    const std::uint32_t lane = threadIdx.x % 32;
    const std::uint32_t warp = threadIdx.x / 32;
    const std::uint32_t first = (first_group + blockIdx.x * warps + warp) * group_size;
    if (first >= tree.bodies) return;

    // Spare lanes repeat the last body.
    const std::uint32_t index = min(first + lane, tree.bodies - 1);
    const Point<float> body = tree.sources[index];
    Walker walker{body, walk.tolerance_of(index), spaces + warp, lane};
    const Group group = group_of(body, walker.tolerance);
    const Sphere sphere = sphere_of(group.box, body, tree.softening);
    if (lane == 0) walker.space->stack[0] = Children::of(tree.bodies, 1);
    __syncwarp();

    NearSums<quantity> sums{body, tree.softening.squared};
    while (walker.depth > 0) {
        walker.advance(tree, group, sphere);
        if (walker.listed >= 32) sums.template add<32>(walker.space->list + (walker.listed -= 32));
    }
    for (std::uint32_t i = 0; i < walker.listed; ++i) sums.template add<1>(walker.space->list + i);

    walker.series.join([](float part) { return warp_sum(part); });
    const Point<float> far = walker.series.at(body, sphere);
    if (first + lane >= tree.bodies) return;
    if constexpr (quantity == Quantity::acceleration) {
        walk.results.set_acceleration(walk.order[index],
                                      {sums.pull.x + far.x, sums.pull.y + far.y, sums.pull.z + far.z, 0});
    } else {
        walk.results.set_energy_share(walk.order[index],
                                      energy_share(body.w, sums.depth + far.w, sums.mass_here, tree.softening));
    }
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
