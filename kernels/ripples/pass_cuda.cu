// Up to sixteen steps of the wave equation in one pass over memory.
//
// Layout: rows of floats. A lane owns four neighbouring cells and walks down a band of rows. Each step is a pipeline
// stage that keeps two rows in registers; the stage before it holds the heights of one step earlier, so those cost no
// more. Errors creep in from a warp's ends by one cell a step, so tiles overlap by that much. The walls need no code:
// the kernel reads the pool's mirror image beyond them, and that stays a mirror image.
//
// Limit: memory bandwidth, at 16 bytes a cell for a whole pass against 12 for a single step.

#include <algorithm>

#include "kernels/resident_blocks_cuda.hpp"
#include "kernels/ripples/pass.hpp"

namespace warpglass::ripples {
namespace {

constexpr int lane_cells = 4;
constexpr int warp_lanes = 32;
constexpr int block_warps = 4;
constexpr unsigned whole_warp = ~0U;

// A stage's rows change roles with period three: unrolling by three spares the moves between registers. As many rows
// are fetched ahead.
constexpr int unrolled_rows = 3;

template <int Depth>
constexpr int tile_cells = warp_lanes* lane_cells - 2 * Depth;

// A lane's share of a row, and of the row above it one step earlier.
struct Feed {
    float4 below, before;
};

// One step of the pipeline.
struct Stage {
    float4 above{}, middle{};

    // Steps the middle row, and returns what the next stage needs.
    __device__ Feed push(const Stencil& stencil, Feed feed) {
        const float left = __shfl_up_sync(whole_warp, middle.w, 1);
        const float right = __shfl_down_sync(whole_warp, middle.x, 1);
        const Feed next{{stencil.next(middle.x, left, middle.y, above.x, feed.below.x, feed.before.x),
                         stencil.next(middle.y, middle.x, middle.z, above.y, feed.below.y, feed.before.y),
                         stencil.next(middle.z, middle.y, middle.w, above.z, feed.below.z, feed.before.z),
                         stencil.next(middle.w, middle.z, right, above.w, feed.below.w, feed.before.w)},
                        above};
        above = middle;
        middle = feed.below;
        return next;
    }
};

template <int Depth>
__global__ void __launch_bounds__(block_warps* warp_lanes, 2)
    stream_bands(const WARPGLASS_GRID_CONSTANT Pass pass, const int band_rows) {
    const Layout& layout = pass.layout;
    const int tile = blockIdx.x * block_warps + threadIdx.x / warp_lanes;
    const int offset = threadIdx.x % warp_lanes * lane_cells - Depth;
    const int x = tile * tile_cells<Depth> + offset;
    const int fetch_x = min(x, layout.pitch() - margin - lane_cells);
    const int top = blockIdx.y * band_rows;
    const int rows = min(band_rows, layout.side - top);
    const unsigned rows_to_store = offset >= 0 && offset < tile_cells<Depth> && x < layout.side ? rows : 0;

    const auto fetch = [&](const float* field, int y) {
        const int row = layout.mirrored(y);
        const float* cells = field + layout.index(fetch_x, row);
        // Short of registers, the compiler puts a load off until near its use. A prefetch needs none.
        if (row + unrolled_rows < layout.side) {
            asm volatile("prefetch.global.L2 [%0];" : : "l"(cells + unrolled_rows * layout.pitch()));
        }
        return __ldg(reinterpret_cast<const float4*>(cells));
    };
    const auto fetch_feed = [&](int y) { return Feed{fetch(pass.now, y), fetch(pass.before, y - 1)}; };
    Feed fetched[unrolled_rows];
#pragma unroll
    for (int i = 0; i < unrolled_rows; ++i) fetched[i] = fetch_feed(top - Depth + i);

    Stage stages[Depth];
#pragma unroll 1
    for (int first = -2 * Depth; first < rows; first += unrolled_rows) {
#pragma unroll
        for (int i = 0; i < unrolled_rows; ++i) {
            const int row = first + i;
            Feed feed = fetched[i];
            fetched[i] = fetch_feed(top + row + Depth + unrolled_rows);
#pragma unroll
            for (Stage& stage : stages) feed = stage.push(pass.stencil, feed);
            if (static_cast<unsigned>(row) < rows_to_store) {
                const std::size_t index = layout.index(x, top + row);
                *reinterpret_cast<float4*>(pass.next_now + index) = feed.below;
                *reinterpret_cast<float4*>(pass.next_before + index) = stages[Depth - 1].above;
            }
        }
    }
}

// Cuts the pool into as many bands as the device runs at once: each band repeats 2 Depth rows of its neighbours.
template <int Depth>
int launch(const Stream& stream, const Pass& pass) {
    constexpr int threads = block_warps * warp_lanes;
    const int side = pass.layout.side;
    const int across = divide_up(side, block_warps * tile_cells<Depth>);
    const int max_bands = std::max(resident_blocks(stream, stream_bands<Depth>, threads) / across, 1);
    const int rows = std::max(divide_up(side, max_bands), Depth);
    stream_bands<Depth><<<dim3(across, divide_up(side, rows)), threads, 0, stream.handle()>>>(pass, rows);
    check_launch("ripples pass");
    return Depth;
}

}  // namespace

int run_pass_cuda(const Stream& stream, const Pass& pass, int wanted) {
    return wanted >= margin ? launch<margin>(stream, pass) : launch<shortest_pass>(stream, pass);
}

}  // namespace warpglass::ripples
