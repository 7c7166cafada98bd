// The ocean's step as two passes of an FFT. The first makes the spectra as it goes, and passes over the columns that
// lie outside a cascade's band, nearly half of them. The second writes the fields and the foam.
//
// A block takes one line of all four transforms, which share their twiddle factors. It is Stockham's algorithm in radix
// 4, with four points in each thread's registers, traded through shared memory between stages.
//
// Limit: the bandwidth of shared memory and of the L2 cache.
#include "kernels/ocean/spectra.hpp"
#include "warpglass/compute/cuda_check.hpp"

namespace warpglass::ocean {
namespace {

using Texel = Spectra::Texel;
constexpr int radix = 4;
constexpr int max_threads = Cascades::max_side / radix;

// Thread j holds the points j, j + n/4, j + n/2 and j + 3n/4 of a line.
using Points = Texel[radix];

__device__ __forceinline__ void butterfly(float2& a, float2& b) {
    const float2 sum{a.x + b.x, a.y + b.y};
    b = {a.x - b.x, a.y - b.y};
    a = sum;
}

// Point r goes to place(r), and each thread then takes its usual four.
template <class Place>
__device__ __forceinline__ void exchange(Points& points, const Place& place) {
    extern __shared__ float4 line[];
    // This spreads the strided writes of the first stages over the banks.
    const auto slot = [](int index) { return index ^ (index >> 3 & 3) ^ (index >> 2 & 4); };
#pragma unroll
    for (int half = 0; half < Fields::transforms; half += 2) {
#pragma unroll
        for (int r = 0; r < radix; ++r) {
            const float2* two = points[r].values + half;
            line[slot(place(r))] = {two[0].x, two[0].y, two[1].x, two[1].y};
        }
        __syncthreads();
#pragma unroll
        for (int r = 0; r < radix; ++r) {
            const float4 two = line[slot(threadIdx.x + r * blockDim.x)];
            points[r].values[half] = {two.x, two.y};
            points[r].values[half + 1] = {two.z, two.w};
        }
        __syncthreads();
    }
}

__device__ __forceinline__ void transform_line(Points& points) {
    const int thread = threadIdx.x, quarter = blockDim.x;
    int span = 1;  // the length of the transforms that are done
    // A side that is no power of 4 starts with one stage in radix 2.
    if (__ffs(quarter) % 2 == 0) {
#pragma unroll
        for (int i = 0; i < Fields::transforms; ++i) {
            butterfly(points[0].values[i], points[2].values[i]);
            butterfly(points[1].values[i], points[3].values[i]);
        }
        exchange(points, [&](int r) { return 2 * (thread + r % 2 * quarter) + r / 2; });
        span = 2;
    }
    for (;; span *= radix) {
        const int within = thread & (span - 1);
        float2 once;
        sincospif(__fdividef(within, 2 * span), &once.y, &once.x);
        const float2 twice = times(once, once), thrice = times(twice, once);
#pragma unroll
        for (int i = 0; i < Fields::transforms; ++i) {
            float2 a = points[0].values[i], b = times(points[1].values[i], once);
            float2 c = times(points[2].values[i], twice), d = times(points[3].values[i], thrice);
            butterfly(a, c);
            butterfly(b, d);
            d = {-d.y, d.x};
            butterfly(a, b);
            butterfly(c, d);
            points[0].values[i] = a, points[1].values[i] = c, points[2].values[i] = b, points[3].values[i] = d;
        }
        if (span == quarter) return;
        exchange(points, [&](int r) { return (thread - within) * radix + within + r * span; });
    }
}

// Between the passes, eight rows lie interleaved. A column is then written in whole cache lines, and the blocks of
// neighbouring rows, which run together, read them whole.
__device__ __forceinline__ int place_of(int x, int y, int side) {
    return (y & ~7) * side + x * 8 + (y & 7);
}

__device__ __forceinline__ bool has_waves(const Cascades& cascades, int cascade, int x) {
    return static_cast<float>(min(x, cascades.side - x)) < cascades.band_end(cascade);
}

__global__ void __launch_bounds__(max_threads, 2)
    transform_columns(const WARPGLASS_GRID_CONSTANT Spectra spectra, Texel* columns) {
    const int side = spectra.cascades.side, x = blockIdx.x, first_y = blockIdx.y * side + threadIdx.x;
    if (!has_waves(spectra.cascades, blockIdx.y, x)) return;
    Points points;
#pragma unroll
    for (int r = 0; r < radix; ++r) points[r] = spectra.at(x, first_y + r * blockDim.x);
    transform_line(points);
#pragma unroll
    for (int r = 0; r < radix; ++r) columns[place_of(x, first_y + r * blockDim.x, side)] = points[r];
}

// The rows go last to first, since the last that were written are still in the cache.
__global__ void __launch_bounds__(max_threads, 2)
    transform_rows(const Texel* columns, const WARPGLASS_GRID_CONSTANT FieldWriter writer) {
    const Fields& fields = writer.fields;
    const int side = fields.cascades.side, y = gridDim.x - 1 - blockIdx.x;
    Points points;
    float foam[radix];
#pragma unroll
    for (int r = 0; r < radix; ++r) {
        const int x = threadIdx.x + r * blockDim.x;
        points[r] = has_waves(fields.cascades, y / side, x) ? columns[place_of(x, y, side)] : Texel{};
        foam[r] = fields.foam[y * side + x];
    }
    transform_line(points);
#pragma unroll
    for (int r = 0; r < radix; ++r) writer.write(y * side + threadIdx.x + r * blockDim.x, points[r], foam[r]);
}

}  // namespace

void transform_on_cuda(const Stream& stream, const Spectra& spectra, Texel* columns, const FieldWriter& writer) {
    const int side = spectra.cascades.side, count = spectra.cascades.count;
    const std::size_t line_bytes = side * sizeof(float4);
    transform_columns<<<dim3(side, count), side / radix, line_bytes, stream.handle()>>>(spectra, columns);
    transform_rows<<<side * count, side / radix, line_bytes, stream.handle()>>>(columns, writer);
    check_launch("ocean transform");
}

}  // namespace warpglass::ocean
