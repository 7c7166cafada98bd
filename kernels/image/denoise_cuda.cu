// The denoisers are bound by arithmetic. A block holds its tile and a margin in shared memory, and a thread owns a
// short column of pixels. It slides a second column down past them in registers, so one load serves a whole column of
// comparisons. For non-local means each squared difference is made once and shared by the 25 patches that hold it:
// down the column in registers, and across the warp by shuffles. The outer lanes only lend their columns.
#include "kernels/image/weights.hpp"
#include "warpglass/compute/cuda_check.hpp"

namespace warpglass::image {
namespace {

constexpr int lanes = 32;
constexpr int tile_warps = 4;
constexpr int column_rows = 8;
constexpr int tile_rows = tile_warps * column_rows;

__device__ float weight_of(float penalty) {
    float weight;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(weight) : "f"(-penalty));
    return weight;
}

// Sums the 5x5 values around row + 2 of this lane. Two rows in turn have four terms in common.
__device__ float patch_sum(const float* squares, int row) {
    const float* common = squares + (row | 1);
    const float column = ((common[0] + common[1]) + (common[2] + common[3])) + squares[row % 2 == 0 ? row : row + 4];
    const float pair = column + __shfl_down_sync(~0U, column, 1);
    return __shfl_up_sync(~0U, pair, 2) + pair + __shfl_down_sync(~0U, column, 2);
}

// Patch is the radius of what is compared: 0 for single pixels.
template <int Patch>
__global__ void __launch_bounds__(lanes* tile_warps, 3)
    denoise_tiles(Pixels from, Pixels to, Rows rows, Weights weights) {
    extern __shared__ float tile_floats[];
    Vec3* tile = reinterpret_cast<Vec3*>(tile_floats);
    constexpr int held = column_rows + 2 * Patch;
    const int radius = weights.radius;
    const int pitch = lanes + 2 * radius;
    const int lane = threadIdx.x;
    const int left = blockIdx.x * (lanes - 2 * Patch) - Patch;
    const int top = rows.first + blockIdx.y * tile_rows;

#pragma unroll 4
    for (int i = threadIdx.y * lanes + lane; i < pitch * (tile_rows + 2 * (Patch + radius)); i += lanes * tile_warps)
        tile[i] = weights.scaled(from.nearest(left - radius + i % pitch, top - Patch - radius + i / pitch).xyz);
    __syncthreads();

    const Vec3* corner = tile + threadIdx.y * column_rows * pitch + lane;
    Vec3 own[held];
#pragma unroll
    for (int i = 0; i < held; ++i) own[i] = corner[(i + radius) * pitch + radius];
    Vec3 sums[column_rows];
    float totals[column_rows]{};

    for (int dx = -radius; dx <= radius; ++dx) {
        const Vec3* next = corner + radius + dx;
        Vec3 other[held];
#pragma unroll
        for (int i = 1; i < held; ++i, next += pitch) other[i] = *next;
#pragma unroll 3
        for (int dy = -radius; dy <= radius; ++dy, next += pitch) {
            const float distance = weights.falloff * static_cast<float>(dx * dx + dy * dy);
            float squares[held];
#pragma unroll
            for (int i = 0; i < held; ++i) {
                other[i] = i + 1 < held ? other[i + 1] : *next;
                const Vec3 gap = other[i] - own[i];
                const float first = Patch == 0 ? fmaf(gap.x, gap.x, distance) : gap.x * gap.x;
                squares[i] = fmaf(gap.z, gap.z, fmaf(gap.y, gap.y, first));
            }
#pragma unroll
            for (int i = 0; i < column_rows; ++i) {
                const float weight = weight_of(Patch == 0 ? squares[i] : fmaxf(patch_sum(squares, i), weights.floor));
                sums[i] += other[i + Patch] * weight;
                totals[i] += weight;
            }
        }
    }

    const int x = left + lane;
    if (lane < Patch || lane >= lanes - Patch || x >= from.size.width) return;
#pragma unroll
    for (int i = 0; i < column_rows; ++i) {
        const int y = top + threadIdx.y * column_rows + i;
        if (y < rows.end) to.store(x, y, weights.result(from.load(x, y), sums[i], totals[i]));
    }
}

template <int Patch>
void launch_denoiser(const Stream& stream, const Weights& weights, const Pixels& from, const Pixels& to, Rows rows) {
    const dim3 blocks(divide_up(from.size.width, lanes - 2 * Patch), divide_up(rows.count(), tile_rows));
    const Size tile{lanes + 2 * weights.radius, tile_rows + 2 * (Patch + weights.radius)};
    denoise_tiles<Patch>
        <<<blocks, dim3(lanes, tile_warps), tile.area() * sizeof(Vec3), stream.handle()>>>(from, to, rows, weights);
    check_launch("denoise_tiles");
}

}  // namespace

void denoise_cuda(const Stream& stream, const Filtering& filtering, const Pixels& from, const Pixels& to, Rows rows) {
    static_assert(Filtering::patch_radius == 2, "patch_sum adds 5x5 values");
    const auto launch = filtering.kind == FilterKind::nlm ? launch_denoiser<2> : launch_denoiser<0>;
    launch(stream, Weights(filtering), from, to, rows);
}

}  // namespace warpglass::image
