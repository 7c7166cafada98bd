// Sorts with CUB, then splits cells level by level from the root down and sums them from the leaves up. The size of
// each level stays on the device. Where a cell lands within its level varies from run to run, but the order of its
// children does not, and no result depends on more than that. The sort is bound by memory traffic, the rest by
// the latency of its many small launches.
#include <algorithm>

#include "kernels/nbody/key_sort.hpp"
#include "kernels/nbody/tree.hpp"
#include "warpglass/compute/array.hpp"
#include "warpglass/compute/cuda_check.hpp"

namespace warpglass::nbody {
namespace {

constexpr std::uint32_t threads = 256;

struct Level {
    std::uint32_t first, count;
};

__global__ void plant_root(Octree tree, Level* levels) {
    levels[threadIdx.x] = {0, threadIdx.x == 0 ? 1U : 0U};
    if (threadIdx.x == 0) tree.shapes[0] = {.begin = 0, .end = tree.bodies};
}

// Eight lanes to a cell: each finds one of its parts.
__global__ void __launch_bounds__(threads) split_level(Octree tree, const std::uint64_t* keys, Level* level) {
    const std::uint32_t level_end = level->first + level->count;
    const std::uint32_t thread = blockIdx.x * threads + threadIdx.x;
    const std::uint32_t lane = thread % 32;
    const std::uint32_t part = lane % 8;
    if (thread == 0) level[1].first = level_end;

    for (std::uint32_t four = level->first + thread / 32 * 4; four < level_end; four += gridDim.x * threads / 8) {
        const std::uint32_t cell = four + lane / 8;
        const std::uint32_t begin = cell < level_end ? tree.shapes[cell].begin : 0;
        const std::uint32_t end = cell < level_end ? tree.shapes[cell].end : 0;
        const bool is_leaf = end - begin <= max_children;
        const std::uint32_t from = is_leaf ? end : part_begin(keys, begin, end, part);
        const std::uint32_t next = __shfl_down_sync(~0U, from, 1);
        const std::uint32_t to = part == 7 ? end : next;

        const std::uint32_t filled = __ballot_sync(~0U, from < to);
        const std::uint32_t taken = lane == 0 && filled != 0 ? atomicAdd(&level[1].count, __popc(filled)) : 0;
        const std::uint32_t child = level_end + __shfl_sync(~0U, taken, 0) + __popc(filled & ((1U << lane) - 1));
        if (from < to) {
            tree.shapes[child].begin = from;
            tree.shapes[child].end = to;
        }
        if (part == 0 && cell < level_end) {
            tree.cells[cell].children = is_leaf ? Children::of(begin, end - begin)
                                                : Children::of(tree.bodies + child, __popc(filled >> lane & 0xff));
        }
    }
}

__global__ void __launch_bounds__(threads) summarise_level(Octree tree, const Level* level) {
    for (std::uint32_t i = blockIdx.x * threads + threadIdx.x; i < level->count; i += gridDim.x * threads) {
        summarise(tree, level->first + i);
    }
}

class CudaTreeStages final : public TreeStages {
public:
    CudaTreeStages(const Stream& stream, std::uint32_t bodies) : stream_(stream), bodies_(bodies) {}

    KeyedOrder sort(KeyedOrder unsorted, Progress& /*progress*/) override { return sort_.run(unsorted); }

    void build(const Octree& tree, const std::uint64_t* keys, Progress& /*progress*/) override {
        const std::uint32_t blocks = std::min(divide_up(bodies_, threads), 8U * multiprocessors_);
        plant_root<<<1, max_levels + 1, 0, stream_.handle()>>>(tree, levels_.data());
        for (int level = 0; level < max_levels; ++level) {
            split_level<<<blocks, threads, 0, stream_.handle()>>>(tree, keys, levels_.data() + level);
        }
        for (int level = max_levels - 1; level >= 0; --level) {
            summarise_level<<<blocks, threads, 0, stream_.handle()>>>(tree, levels_.data() + level);
        }
        check_launch("tree build");
    }

    void walk(const Walk& walk, Quantity quantity, Progress& /*progress*/) override {
        walk_on_cuda(stream_, multiprocessors_, walk, quantity);
    }

private:
    const Stream& stream_;
    std::uint32_t bodies_;
    int multiprocessors_ = stream_.device().info().multiprocessors;
    KeySort sort_{stream_, bodies_};
    Array<Level> levels_{stream_, max_levels + 1};
};

}  // namespace

std::unique_ptr<TreeStages> make_cuda_tree_stages(const Stream& stream, std::uint32_t bodies) {
    return std::make_unique<CudaTreeStages>(stream, bodies);
}

}  // namespace warpglass::nbody
