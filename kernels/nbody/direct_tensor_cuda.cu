// Direct gravity with the distances from tensor cores.
//
// The bodies are sorted, so the 128 targets of a warp lie close together. Measured from their centre, the squared
// distance to a source is |s|^2 - 2 s.t + |t|^2, which is a matrix product. Each float goes in as two halves, which
// keep 22 bits. The pull on a target is then sum(w m s) - t sum(w m), with w = distance^-3, and the reaction likewise,
// so no difference of positions is ever formed. That would cancel for near sources, so a batch that has one takes the
// exact path of tile_pairs.cuh.
//
// A far pair takes 11 instructions instead of 17. Bound by their issue rate.
#ifndef TT
#define TT 0
#define PRODUCTS 8
#define BLOCKS 2
#define UN 1
#endif
#include <cuda_fp16.h>
constexpr int UNROLL = UN;

#include "kernels/nbody/tile_pairs.cuh"
#include "warpglass/compute/cuda_check.hpp"

namespace warpglass::nbody::tile_pairs {
namespace {

constexpr int tile_size = 2048;

#if __CUDA_ARCH__ >= 800

// A product covers 16 targets and 8 sources. Lane 4 r + c gets rows r and r + 8 of columns 2 c and 2 c + 1.
constexpr int products = PRODUCTS;
constexpr int group_size = 16 * products;
constexpr int lane_targets = group_size / 32;

// In radii of the group, squared. Farther sources would overflow a half.
constexpr float nearest_far = 4, farthest_far = 1e8F;

union WarpSpace {
    struct {
        float4 factors[group_size], moments[group_size];
    } targets;
    struct {
        __half2 factors[32][4];
        float4 moments[32];
        float squares[32];
        float4 reactions[8][33];  // from each row of lanes; the padding spreads them over the banks
    } far;
    Point<float> near[64];
};

// The half that is nearest, and the half that is nearest to the rest.
__device__ __forceinline__ __half2 split(float value) {
    const __half high = __float2half_rn(value);
    return __halves2half2(high, __float2half_rn(value - __half2float(high)));
}

__device__ __forceinline__ unsigned bits_of(__half2 pair) {
    return *reinterpret_cast<const unsigned*>(&pair);
}

// Both halves of a target's factor meet both halves of a source's.
__device__ __forceinline__ void multiply(const unsigned (&targets)[4], unsigned sources, float2 start,
                                         float (&sums)[4]) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %8}, {%9, %10, %9, "
        "%10};"
        : "=f"(sums[0]), "=f"(sums[1]), "=f"(sums[2]), "=f"(sums[3])
        : "r"(targets[0]), "r"(targets[1]), "r"(targets[2]), "r"(targets[3]), "r"(sources), "f"(start.x), "f"(start.y));
}

[[maybe_unused]] __device__ __forceinline__ void multiply_tf32(float a0, float a1, float a2, float a3, float b0, float b1,
                                              float4& sums) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, "
        "%3};"
        : "+f"(sums.x), "+f"(sums.y), "+f"(sums.z), "+f"(sums.w)
        : "r"(__float_as_uint(a0)), "r"(__float_as_uint(a1)), "r"(__float_as_uint(a2)), "r"(__float_as_uint(a3)),
          "r"(__float_as_uint(b0)), "r"(__float_as_uint(b1)));
}

[[maybe_unused]] __device__ __forceinline__ float low_part(float value) {
    return value - __uint_as_float(__float_as_uint(value) & 0xffffe000);
}

__device__ __forceinline__ void add_scaled(float4& sum, float weight, float4 value) {
    sum = {sum.x + weight * value.x, sum.y + weight * value.y, sum.z + weight * value.z, sum.w + weight * value.w};
}

__device__ __forceinline__ float warp_max(float value) {
    for (int apart = 16; apart > 0; apart /= 2) value = fmaxf(value, __shfl_xor_sync(~0U, value, apart));
    return value;
}

// Positions from the centre of a group, in its radii.
struct LocalFrame {
    __device__ LocalFrame(const Point<float> (&target)[lane_targets], float softening_squared) {
        const auto middle = [&](float Point<float>::*axis) {
            float high = target[0].*axis, low = high;
            for (const Point<float>& each : target) high = fmaxf(high, each.*axis), low = fminf(low, each.*axis);
            return (warp_max(high) - warp_max(-low)) / 2;
        };
        centre = {middle(&Point<float>::x), middle(&Point<float>::y), middle(&Point<float>::z)};
        float radius_squared = softening_squared / nearest_far;
        for (const Point<float>& each : target) radius_squared = fmaxf(radius_squared, place_of(each).w);
        scale = inverse_root(warp_max(radius_squared));
    }

    // With its squared length in w.
    __device__ float4 place_of(Point<float> body) const {
        const float x = (body.x - centre.x) * scale, y = (body.y - centre.y) * scale, z = (body.z - centre.z) * scale;
        return {x, y, z, x * x + y * y + z * z};
    }

    // The acceleration at a place, from the sum of w m s and of w m.
    __device__ Point<float> pull_at(float4 place, float4 moments) const {
        const auto along = [&](float own, float moment) { return (moment - own * moments.w) * scale * scale; };
        return {along(place.x, moments.x), along(place.y, moments.y), along(place.z, moments.z), 0};
    }

    float3 centre{};
    float scale = 1;
};

__device__ __forceinline__ float4 moments_of(float4 place, float mass) {
    return {mass * place.x, mass * place.y, mass * place.z, mass};
}

// A warp's targets, as the lanes of a product hold them, with what far sources have added to each.
class FarSums {
public:
    __device__ FarSums(WarpSpace& space, const LocalFrame& frame, const Point<float> (&target)[lane_targets])
        : space_(space), frame_(frame) {
#pragma unroll
        for (int t = 0; t < lane_targets; ++t) {
            const float4 place = space.targets.factors[32 * t + lane_] = frame.place_of(target[t]);
            space.targets.moments[32 * t + lane_] = moments_of(place, target[t].w);
        }
        __syncwarp();
#pragma unroll
        for (int t = 0; t < 2 * products; ++t) {
            const __half2 factor = split((&space.targets.factors[8 * t + row_].x)[column_]);
            factors_[t / 2][t % 2] = bits_of(__low2half2(factor));
            factors_[t / 2][t % 2 + 2] = bits_of(__high2half2(factor));
            moments_[t] = space.targets.moments[8 * t + row_];
        }
    }

    // Each lane brings one source, with the softening in its square. Returns the reaction on it.
    __device__ Point<float> add_batch(float4 place, float mass) {
        auto& far = space_.far;
        reinterpret_cast<uint4*>(far.factors)[lane_] = {bits_of(split(-2 * place.x)), bits_of(split(-2 * place.y)),
                                                        bits_of(split(-2 * place.z)), bits_of(split(1))};
        far.moments[lane_] = moments_of(place, mass);
        far.squares[lane_] = place.w;
        __syncwarp();
#if TT
        float4 chain[products]{};
#endif
#pragma unroll UNROLL
        for (int first = 0; first < 32; first += 8) {
            const int own = first + 2 * column_;
            const unsigned factor = bits_of(far.factors[first + row_][column_]);
            const float2 squares = *reinterpret_cast<const float2*>(&far.squares[own]);
            float4 reactions[2]{};
#if TT
            float b0 = (&far.moments[own].x)[row_ % 4], b1 = (&far.moments[own + 1].x)[row_ % 4];
            if (row_ >= 4) b0 = low_part(b0), b1 = low_part(b1);
#else
            const float4 sources[2]{far.moments[own], far.moments[own + 1]};
#endif
#pragma unroll
            for (int product = 0; product < products; ++product) {
                float squared[4];
                multiply(factors_[product], factor, squares, squared);
#pragma unroll
                for (int pair = 0; pair < 4; ++pair) {
                    const float strength = squared[pair] = inverse_cube(squared[pair]);
                    const int t = 2 * product + pair / 2;
#if !TT
                    add_scaled(sums_[t], strength, sources[pair % 2]);
#endif
                    add_scaled(reactions[pair % 2], strength, moments_[t]);
                }
#if TT
                multiply_tf32(low_part(squared[0]), low_part(squared[2]), low_part(squared[1]), low_part(squared[3]),
                              b0, b1, chain[product]);
                multiply_tf32(squared[0], squared[2], squared[1], squared[3], b0, b1, chain[product]);
#endif
            }
            far.reactions[row_][own] = reactions[0];
            far.reactions[row_][own + 1] = reactions[1];
        }
#if TT
#pragma unroll
        for (int product = 0; product < products; ++product) add_scaled(sums_[product], 1, chain[product]);
#endif
        __syncwarp();
        float4 reaction = far.reactions[0][lane_];
        for (int row = 1; row < 8; ++row) add_scaled(reaction, 1, far.reactions[row][lane_]);
        return frame_.pull_at(place, reaction);
    }

    // Adds the sums to each lane's own targets.
    __device__ void finish(const Point<float> (&target)[lane_targets], Point<float> (&pulls)[lane_targets]) {
        __syncwarp();
#if TT
#pragma unroll
        for (int p = 0; p < products; ++p) {
            float4 s = sums_[p];
            s = {s.x + __shfl_xor_sync(~0U, s.x, 2), s.y + __shfl_xor_sync(~0U, s.y, 2),
                 s.z + __shfl_xor_sync(~0U, s.z, 2), s.w + __shfl_xor_sync(~0U, s.w, 2)};
            if (column_ >= 2) continue;
            reinterpret_cast<float2*>(&space_.targets.moments[16 * p + row_])[column_] = {s.x, s.y};
            reinterpret_cast<float2*>(&space_.targets.moments[16 * p + 8 + row_])[column_] = {s.z, s.w};
        }
#else
#pragma unroll
        for (int t = 0; t < 2 * products; ++t) {
            const auto over_columns = [](float value) {
                value += __shfl_xor_sync(~0U, value, 1);
                return value + __shfl_xor_sync(~0U, value, 2);
            };
            const float4 sum{over_columns(sums_[t].x), over_columns(sums_[t].y), over_columns(sums_[t].z),
                             over_columns(sums_[t].w)};
            if (column_ == 0) space_.targets.moments[8 * t + row_] = sum;
        }
#endif
        __syncwarp();
#pragma unroll
        for (int t = 0; t < lane_targets; ++t) {
            const Point<float> far = frame_.pull_at(frame_.place_of(target[t]), space_.targets.moments[32 * t + lane_]);
            pulls[t] = {pulls[t].x + far.x, pulls[t].y + far.y, pulls[t].z + far.z, 0};
        }
    }

private:
    WarpSpace& space_;
    const LocalFrame& frame_;
    const int lane_ = threadIdx.x % 32, row_ = lane_ / 4, column_ = lane_ % 4;
    unsigned factors_[products][4];
    float4 moments_[2 * products];
    float4 sums_[2 * products]{};
};

#endif

// The warps take turns at the quarters of the source tile, so that the reactions add up in a fixed order.
__global__ void __launch_bounds__(threads, BLOCKS)
    sum_sorted_tile_pairs(const Point<float>* positions, Jobs jobs, float softening_squared, float* sums) {
#if __CUDA_ARCH__ >= 800
    constexpr int quarter = tile_size / warps;
    __shared__ WarpSpace spaces[warps];

    const std::uint32_t job = jobs.first + blockIdx.x;
    const int lane = threadIdx.x % 32;
    const int warp = threadIdx.x / 32;
    WarpSpace& space = spaces[warp];
    sums += std::size_t{blockIdx.x} * rows * tile_size + lane;
    // Past the end lie massless copies of the last body, which keep its group small.
    const auto load = [&](std::uint32_t first) {
        Point<float> body = positions[min(first + lane, jobs.bodies - 1)];
        if (first + lane >= jobs.bodies) body.w = 0;
        return body;
    };

    for (int round = 0; round < tile_size; round += warps * group_size) {
        const int group = round + warp * group_size;
        Point<float> target[lane_targets], pulls[lane_targets]{};
        const auto load_targets = [&] {
#pragma unroll
            for (int t = 0; t < lane_targets; ++t) target[t] = load(jobs.first_target(job) + group + 32 * t);
        };
        load_targets();
        const LocalFrame frame(target, softening_squared);
        const float local_softening = softening_squared * frame.scale * frame.scale;
        FarSums far(space, frame, target);

        const auto place_in_tile = [&](int done) { return (done + warp * quarter) % tile_size; };
        Point<float> next = load(jobs.first_source(job) + place_in_tile(0));
#pragma unroll 1
        for (int done = 0; done < tile_size; done += 32) {
            done % quarter == 0 ? __syncthreads() : __syncwarp();
            const Point<float> source = next;
            next = load(jobs.first_source(job) + place_in_tile(done + 32));
            float* sum = sums + first_source_row * tile_size + place_in_tile(done);
            const bool is_first = round == 0 && done < quarter;
            const float3 before = is_first ? float3{} : float3{sum[0], sum[tile_size], sum[2 * tile_size]};

            float4 place = frame.place_of(source);
            place.w += local_softening;
            Point<float> reaction;
            if (__all_sync(~0U, place.w >= nearest_far && place.w <= farthest_far)) {
                reaction = far.add_batch(place, source.w);
            } else {
                space.near[lane] = space.near[lane + 32] = source;
                load_targets();
                __syncwarp();
                reaction = pull_with_batch(space.near, target, softening_squared, pulls);
            }
            sum[0] = before.x + reaction.x;
            sum[tile_size] = before.y + reaction.y;
            sum[2 * tile_size] = before.z + reaction.z;
        }
        load_targets();
        far.finish(target, pulls);
#pragma unroll
        for (int t = 0; t < lane_targets; ++t) {
            sums[group + 32 * t] = pulls[t].x;
            sums[tile_size + group + 32 * t] = pulls[t].y;
            sums[2 * tile_size + group + 32 * t] = pulls[t].z;
        }
        __syncwarp();
    }
#endif
}

}  // namespace

Kernel<float> tensor_kernel() {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, sum_sorted_tile_pairs), "cudaFuncGetAttributes");
    return {attributes.ptxVersion >= 80 ? sum_sorted_tile_pairs : nullptr, tile_size};
}

}  // namespace warpglass::nbody::tile_pairs
