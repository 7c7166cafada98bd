// Atomics in global memory bound a plain kernel, and those in shared memory are several times faster. So a block sorts
// a batch of points by the bin of their pixel, and writes 16 bits for each: its place within the bin. A second kernel
// gives each bin to a block, which counts that bin's run from every batch in shared memory. The points go in chunks
// whose sorted places stay in the L2 cache. Reading the points and the atomics in shared memory then share the time.

#include <algorithm>

#include "kernels/points/density.hpp"
#include "warpglass/compute/cuda_check.hpp"

namespace warpglass::points {
namespace {

constexpr int bins = CountLayout::bins;
constexpr int sort_threads = 512;
constexpr int points_each = 32;
constexpr int batch_size = sort_threads * points_each;
constexpr int count_threads = 1024;
constexpr int shared_counts = 8192;  // A larger bin is counted in parts, by several blocks.
constexpr int max_batches = 1056;

// Eight points to a pixel, or adding a chunk's counts to the picture would cost more than making them.
int batches_for(Size picture) {
    return static_cast<int>(std::min<std::size_t>(divide_up<std::size_t>(9 * picture.area(), batch_size), max_batches));
}

struct Chunk {
    std::int64_t first, end;
    int batches;
    std::uint16_t* places;  // batch_size for each batch
    std::uint16_t* starts;  // of each bin within each batch, and then the end: bins + 1 for each batch
};

// Out of line, since the loop that calls it is unrolled.
__device__ __noinline__ Vec3 place_any(const PlacedPoints& points, std::int64_t index) {
    return points(index);
}

template <bool is_float3>
__global__ void __launch_bounds__(sort_threads, 2)
    sort_batches(const WARPGLASS_GRID_CONSTANT PlacedPoints points, const WARPGLASS_GRID_CONSTANT Projection projection,
                 int width, Chunk chunk) {
    __shared__ unsigned next[bins];
    __shared__ unsigned warp_totals[bins / 32];
    __shared__ __align__(16) std::uint16_t sorted[batch_size];
    if (threadIdx.x < bins) next[threadIdx.x] = 0;
    __syncthreads();

    constexpr unsigned unseen = ~0U;
    constexpr int loads_at_once = 4;
    unsigned pixels[points_each];
    const std::int64_t start = chunk.first + static_cast<std::int64_t>(blockIdx.x) * batch_size;
    const int last = static_cast<int>(min(chunk.end - start, batch_size)) - 1;
#pragma unroll
    for (int group = 0; group < points_each; group += loads_at_once) {
        Vec3 placed[loads_at_once];
#pragma unroll
        for (int i = 0; i < loads_at_once; ++i) {
            const std::int64_t index = start + min(static_cast<int>((group + i) * sort_threads + threadIdx.x), last);
            placed[i] = is_float3 ? points.stream_float3(index) : place_any(points, index);
        }
#pragma unroll
        for (int i = 0; i < loads_at_once; ++i) {
            const Projected seen = projection(placed[i]);
            const bool counts = seen.is_seen && static_cast<int>((group + i) * sort_threads + threadIdx.x) <= last;
            pixels[group + i] = counts ? seen.y * width + seen.x : unseen;
            if (counts) atomicAdd(&next[pixels[group + i] % bins], 1U);
        }
    }
    __syncthreads();

    // The sizes of the bins become their starts.
    unsigned size = 0, end = 0;
    if (threadIdx.x < bins) {
        end = size = next[threadIdx.x];
        for (int reach = 1; reach < 32; reach *= 2) {
            const unsigned before = __shfl_up_sync(~0U, end, reach);
            if (threadIdx.x % 32 >= reach) end += before;
        }
        if (threadIdx.x % 32 == 31) warp_totals[threadIdx.x / 32] = end;
    }
    __syncthreads();
    if (threadIdx.x < bins) {
        for (unsigned warp = 0; warp < threadIdx.x / 32; ++warp) end += warp_totals[warp];
        next[threadIdx.x] = end - size;
        std::uint16_t* starts = chunk.starts + blockIdx.x * (bins + 1);
        starts[threadIdx.x + 1] = static_cast<std::uint16_t>(end);
        if (threadIdx.x == 0) starts[0] = 0;
    }
    __syncthreads();

#pragma unroll
    for (const unsigned pixel : pixels) {
        if (pixel != unseen) sorted[atomicAdd(&next[pixel % bins], 1U)] = static_cast<std::uint16_t>(pixel / bins);
    }
    __syncthreads();
    auto* places = reinterpret_cast<uint4*>(chunk.places + blockIdx.x * batch_size);
    for (unsigned i = threadIdx.x; i * 8 < next[bins - 1]; i += sort_threads)
        places[i] = reinterpret_cast<const uint4*>(sorted)[i];
}

// Eight threads share a run, and each loads eight places at once from an aligned address.
__global__ void __launch_bounds__(count_threads, 1) count_bins(Chunk chunk, int per_bin, unsigned* counts) {
    __shared__ unsigned own[shared_counts];
    for (int i = threadIdx.x; i < shared_counts; i += count_threads) own[i] = 0;
    __syncthreads();

    constexpr int team = 8;
    const unsigned first_place = blockIdx.y * shared_counts;
    for (int batch = threadIdx.x / team; batch < chunk.batches; batch += count_threads / team) {
        const std::uint16_t* starts = chunk.starts + batch * (bins + 1) + blockIdx.x;
        const unsigned begin = starts[0], end = starts[1];
        const auto* places = reinterpret_cast<const uint4*>(chunk.places + batch * batch_size);
        for (unsigned group = begin / 8 + threadIdx.x % team; group * 8 < end; group += team) {
            const uint4 loaded = places[group];
            const unsigned pairs[4]{loaded.x, loaded.y, loaded.z, loaded.w};
#pragma unroll
            for (unsigned i = 0; i < 8; ++i) {
                const unsigned place = (pairs[i / 2] >> i % 2 * 16 & 0xffff) - first_place;
                if (group * 8 + i - begin < end - begin && place < shared_counts) atomicAdd(&own[place], 1U);
            }
        }
    }
    __syncthreads();
    for (unsigned i = threadIdx.x; i < shared_counts && first_place + i < per_bin; i += count_threads) {
        if (own[i] != 0) atomicAdd(&counts[blockIdx.x * per_bin + first_place + i], own[i]);
    }
}

}  // namespace

std::size_t density_scratch_size(Size picture) {
    constexpr int max_per_bin = 1 << 16;
    return CountLayout{picture}.per_bin() > max_per_bin ? 0 : Size{batch_size + bins + 1, batches_for(picture)}.area();
}

void rasterise_density_cuda(const Stream& stream, const PlacedPoints& points, const Projection& projection,
                            CountLayout layout, std::uint16_t* scratch, unsigned* counts) {
    const DeviceScope scope(stream.device());
    const auto sort = points.is_float3() ? sort_batches<true> : sort_batches<false>;
    const std::int64_t chunk_size = static_cast<std::int64_t>(batches_for(layout.picture)) * batch_size;
    const dim3 parts(bins, divide_up(layout.per_bin(), shared_counts));
    for (std::int64_t first = 0; first < points.count(); first += chunk_size) {
        const std::int64_t end = std::min(first + chunk_size, points.count());
        const Chunk chunk{first, end, static_cast<int>(divide_up<std::int64_t>(end - first, batch_size)), scratch,
                          scratch + chunk_size};
        sort<<<chunk.batches, sort_threads, 0, stream.handle()>>>(points, projection, layout.picture.width, chunk);
        count_bins<<<parts, count_threads, 0, stream.handle()>>>(chunk, layout.per_bin(), counts);
        check_launch("count_bins");
    }
}

}  // namespace warpglass::points
