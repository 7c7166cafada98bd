// A pixel is 64 bits: a depth above a point's index. Unordered points read such pixels at random, and the rate of those
// reads, not the 12 bytes of a point, bounds a plain kernel. So the points go in stages that double in size. After
// each, the farthest depth of every tile is put in a table that fits in shared memory, and the next stage drops
// whatever lies behind its tile without touching the picture. What is left to bound it is the speed of reading the
// points.

#include <algorithm>

#include "kernels/points/nearest.hpp"
#include "kernels/resident_blocks_cuda.hpp"
#include "kernels/values/picking.hpp"

namespace warpglass::points {
namespace {

constexpr int nearest_threads = 512;
constexpr int points_at_once = 4;  // for each thread, to keep enough loads in flight
constexpr unsigned open_tile = 0xffff;

// It never falls as the depth rises, so a greater level means a greater depth.
struct DepthLevel {
    float start, scale;

    explicit DepthLevel(const Projection& projection)
        : start(projection.usual_depths.x),
          scale((open_tile - 1) / std::max(projection.usual_depths.y - start, 1e-6F)) {}

    __device__ __forceinline__ unsigned operator()(float depth) const {
        return __float2uint_rz(fminf((depth - start) * scale, open_tile));
    }
};

// One warp to a tile.
__global__ void __launch_bounds__(256)
    find_farthest(const std::uint64_t* keys, Size picture, DepthTiles tiles, DepthLevel level_of) {
    const int tile = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (tile >= tiles.count.width * tiles.count.height) return;
    const int left = tile % tiles.count.width << tiles.shift.x, top = tile / tiles.count.width << tiles.shift.y;
    unsigned farthest = 0;
    for (int pixel = lane; pixel < 1 << (tiles.shift.x + tiles.shift.y); pixel += 32) {
        const int x = left + (pixel & ((1 << tiles.shift.x) - 1)), y = top + (pixel >> tiles.shift.x);
        if (x >= picture.width || y >= picture.height) continue;
        const std::uint64_t key = keys[y * picture.width + x];
        farthest = max(farthest, key == 0 ? open_tile : level_of(depth_of(key)));
    }
    for (int reach = 16; reach > 0; reach /= 2) farthest = max(farthest, __shfl_xor_sync(~0U, farthest, reach));
    if (lane == 0) tiles.farthest[tile] = static_cast<std::uint16_t>(farthest);
}

struct NearestStage {
    PlacedPoints points;
    Projection projection;
    DepthTiles tiles;
    DepthLevel level_of;
    int width;
    std::uint64_t* keys;
    std::int64_t first, end;
};

template <bool is_float3>
__global__ void __launch_bounds__(nearest_threads) offer_points(const WARPGLASS_GRID_CONSTANT NearestStage stage) {
    __shared__ __align__(16) std::uint16_t farthest[DepthTiles::max_count];
    const bool culls = stage.first > 0;
    for (int i = threadIdx.x; culls && i < sizeof farthest / sizeof(uint4); i += nearest_threads)
        reinterpret_cast<uint4*>(farthest)[i] = reinterpret_cast<const uint4*>(stage.tiles.farthest)[i];
    __syncthreads();

    constexpr std::int64_t batch = nearest_threads * points_at_once;
    for (std::int64_t start = stage.first + blockIdx.x * batch + threadIdx.x; start < stage.end;
         start += gridDim.x * batch) {
        // Past the end, the last point is offered again, which changes nothing.
        std::uint32_t indices[points_at_once];
        Vec3 placed[points_at_once];
#pragma unroll
        for (int i = 0; i < points_at_once; ++i) {
            indices[i] = static_cast<std::uint32_t>(min(start + i * nearest_threads, stage.end - 1));
            placed[i] = is_float3 ? stage.points.stream_float3(indices[i]) : stage.points(indices[i]);
        }
        std::uint64_t offered[points_at_once], held[points_at_once];
        int pixels[points_at_once];
#pragma unroll
        for (int i = 0; i < points_at_once; ++i) {
            const Projected seen = stage.projection(placed[i]);
            const int tile =
                (seen.y >> stage.tiles.shift.y) * stage.tiles.count.width + (seen.x >> stage.tiles.shift.x);
            const bool may_show = seen.is_seen && (!culls || stage.level_of(seen.depth) <= farthest[tile]);
            pixels[i] = seen.y * stage.width + seen.x;
            offered[i] = depth_key(seen.depth, indices[i]);
            held[i] = may_show ? __ldcg(stage.keys + pixels[i]) : UINT64_MAX;
        }
#pragma unroll
        for (int i = 0; i < points_at_once; ++i) {
            if (offered[i] > held[i]) atomic_max(stage.keys + pixels[i], offered[i]);
        }
    }
}

}  // namespace

void rasterise_nearest_cuda(const Stream& stream, const PlacedPoints& points, const Projection& projection,
                            Size picture, const DepthTiles& tiles, std::uint64_t* keys) {
    const DeviceScope scope(stream.device());
    const auto kernel = points.is_float3() ? offer_points<true> : offer_points<false>;
    const std::int64_t max_blocks = resident_blocks(stream, kernel, nearest_threads);
    const DepthLevel level_of(projection);
    // With fewer than a few points to a pixel, every tile still has an empty one.
    const auto first_stage = static_cast<std::int64_t>(4 * picture.area());
    for (std::int64_t first = 0, end = 0; first < points.count(); first = end) {
        end = std::min(std::max(2 * first, first_stage), points.count());
        if (first > 0)
            find_farthest<<<divide_up<unsigned>(tiles.count.area(), 8), 256, 0, stream.handle()>>>(keys, picture, tiles,
                                                                                                   level_of);
        const std::int64_t blocks =
            std::min(divide_up<std::int64_t>(end - first, nearest_threads * points_at_once), max_blocks);
        kernel<<<blocks, nearest_threads, 0, stream.handle()>>>(
            {points, projection, tiles, level_of, picture.width, keys, first, end});
        check_launch("offer_points");
    }
}

}  // namespace warpglass::points
