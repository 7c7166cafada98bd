// Direct gravity on tensor cores.
//
// The bodies are sorted, so the 128 targets of a warp lie close together. Measured from their centre, a source s pulls
// a target t by m w (s - t), with w = |s - t|^-3 = |s|^-3 (1 + d). Three matrix products do most of the work:
//
//     |s - t|^2 / |s|^2 = 1 + (|t|^2 - 2 s.t) / |s|^2,  which gives d;
//     the sum over the sources of d (m s, m) |s|^-3,    which gives the pulls;
//     the sum over the targets of d (m t, m),           which gives the reactions.
//
// Only d is rounded to a half. It is small for a far source, and the terms of the 1 are summed in float. Every other
// factor goes in as two halves, which keep 22 bits. The roundings of d cancel only over many like terms, so a near or
// heavy body takes the exact path of tile_pairs.cuh, and each source has its own slightly different "1", which keeps
// the bodies of a tight clump from all rounding the same way.
//
// Limit: the rate of inverse square roots, one to a pair. It reaches half of that: the sums fill the registers, so few
// warps are there to hide each other's waits. Smaller groups allow more warps, but were no faster.
#include <cuda_fp16.h>

#include "kernels/nbody/tile_pairs.cuh"
#include "warpglass/compute/cuda_check.hpp"

namespace warpglass::nbody::tile_pairs {
namespace {

constexpr int tile_size = 2048;

#if __CUDA_ARCH__ >= 800

constexpr int products = 8;  // of 16 targets each
constexpr int group_size = 16 * products;
constexpr int lane_targets = group_size / 32;

// In radii of the group, squared. Past the second, |s|^-3 times a small mass could underflow.
constexpr float nearest_far = 4, farthest_far = 1e12F;

// The four moments of each of some bodies as halves, and then what those leave over. The padding spreads the rows
// over the banks.
template <int bodies>
using Moments = __half[8][bodies + 8];

union WarpSpace {
    struct {
        float4 factors[group_size];
        Moments<group_size> moments;
    } targets;
    struct {
        uint2 factors[32][4];
        Moments<32> moments;
        float2 ones[16];
        float4 reactions[32][2];
    } far;
    float4 pulls[group_size][2];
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

// sums += a b, for a 16x16 and a 16x8 matrix. Lane 4 r + c holds columns 2 c and 2 c + 1 of row r in each 8x8 part of
// a, of b transposed, and of the sums. The parts go down and then across.
__device__ __forceinline__ float4 multiply_add(uint4 a, uint2 b, float4 sums) {
    float4 result;
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%10, %11, "
        "%12, %13};"
        : "=f"(result.x), "=f"(result.y), "=f"(result.z), "=f"(result.w)
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y), "f"(sums.x), "f"(sums.y), "f"(sums.z),
          "f"(sums.w));
    return result;
}

__device__ __forceinline__ unsigned transposed(unsigned part) {
    asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(part));
    return part;
}

// Two values of d, from their squared distances over |s|^2.
__device__ __forceinline__ unsigned deviations(float first, float second, float2 ones) {
    return bits_of(__floats2half2_rn(inverse_cube(first) - ones.x, inverse_cube(second) - ones.y));
}

__device__ __forceinline__ float4 scaled(float weight, float4 value) {
    return {weight * value.x, weight * value.y, weight * value.z, weight * value.w};
}

__device__ __forceinline__ void add_scaled(float4& sum, float weight, float4 value) {
    sum = {sum.x + weight * value.x, sum.y + weight * value.y, sum.z + weight * value.z, sum.w + weight * value.w};
}

__device__ __forceinline__ float warp_max(float value) {
    for (int apart = 16; apart > 0; apart /= 2) value = fmaxf(value, __shfl_xor_sync(~0U, value, apart));
    return value;
}

__device__ __forceinline__ float4 warp_sum(float4 value) {
    for (int apart = 16; apart > 0; apart /= 2) {
        const auto other = [apart](float own) { return __shfl_xor_sync(~0U, own, apart); };
        add_scaled(value, 1, {other(value.x), other(value.y), other(value.z), other(value.w)});
    }
    return value;
}

// The unit in which the largest of the lanes' values fits a half with room to spare. None may be negative.
__device__ __forceinline__ float unit_for(float value) {
    return fmaxf(__uint_as_float(__reduce_max_sync(~0U, __float_as_uint(value))) / 1024, 1e-37F);
}

template <int bodies>
__device__ __forceinline__ void store_moments(Moments<bodies>& to, int body, float4 place, float mass) {
    const float moments[]{mass * place.x, mass * place.y, mass * place.z, mass};
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        const __half2 halves = split(moments[i]);
        to[i][body] = __low2half(halves);
        to[i + 4][body] = __high2half(halves);
    }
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

// A warp's targets, as the lanes of a product hold them, with what far sources have added to each.
class FarSums {
public:
    __device__ FarSums(WarpSpace& space, const LocalFrame& frame, const Point<float> (&target)[lane_targets])
        : space_(space), frame_(frame) {
        float heaviest = 0;
        for (const Point<float>& each : target) heaviest = fmaxf(heaviest, each.w);
        mass_unit_ = unit_for(heaviest);
#pragma unroll
        for (int t = 0; t < lane_targets; ++t) {
            const float4 place = space.targets.factors[32 * t + lane_] = frame.place_of(target[t]);
            store_moments<group_size>(space.targets.moments, 32 * t + lane_, place,
                                      __fdividef(target[t].w, mass_unit_));
            add_scaled(of_targets_, target[t].w, {place.x, place.y, place.z, 1});
        }
        of_targets_ = warp_sum(of_targets_);
        __syncwarp();
#pragma unroll
        for (int product = 0; product < products; ++product) {
            // Both halves of a target's factor meet both halves of a source's.
            const __half2 upper = split((&space.targets.factors[16 * product + row_].x)[column_]);
            const __half2 lower = split((&space.targets.factors[16 * product + 8 + row_].x)[column_]);
            factors_[product] = {bits_of(__low2half2(upper)), bits_of(__low2half2(lower)), bits_of(__high2half2(upper)),
                                 bits_of(__high2half2(lower))};
            moments_[product] = part_of<group_size>(space.targets.moments, 16 * product);
        }
    }

    // Each lane brings one source, with the softening in its square. Returns the reaction on it.
    __device__ Point<float> add_batch(float4 place, float mass, float one) {
        auto& far = space_.far;
        const float inverse = inverse_root(place.w), inverse_square = inverse * inverse;
        const float strength = inverse_square * inverse, unit = unit_for(fabsf(mass * inverse_square));
        const float factors[]{-2 * place.x, -2 * place.y, -2 * place.z, 1};
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            const unsigned halves = bits_of(split(factors[i] * inverse_square));
            far.factors[lane_][i] = {halves, halves};
        }
        store_moments<32>(far.moments, lane_, place, __fdividef(mass * strength, unit));
        reinterpret_cast<float*>(far.ones)[lane_] = one;
        add_scaled(of_sources_, mass * strength * one, {place.x, place.y, place.z, 1});
        __syncwarp();

        // A tensor core rounds its sums down, so each batch starts its own.
        float4 pulls[products]{};
#pragma unroll
        for (int first = 0; first < 32; first += 16) {
            const uint2 left = far.factors[first + row_][column_], right = far.factors[first + 8 + row_][column_];
            const uint2 sources = part_of<32>(far.moments, first);
            const float2 left_ones = far.ones[first / 2 + column_], right_ones = far.ones[first / 2 + 4 + column_];
            float4 reactions{};
#pragma unroll
            for (int product = 0; product < products; ++product) {
                const float4 a = multiply_add(factors_[product], left, {1, 1, 1, 1});
                const float4 b = multiply_add(factors_[product], right, {1, 1, 1, 1});
                const uint4 d{deviations(a.x, a.y, left_ones), deviations(a.z, a.w, left_ones),
                              deviations(b.x, b.y, right_ones), deviations(b.z, b.w, right_ones)};
                pulls[product] = multiply_add(d, sources, pulls[product]);
                reactions = multiply_add({transposed(d.x), transposed(d.z), transposed(d.y), transposed(d.w)},
                                         moments_[product], reactions);
            }
            store_rows(far.reactions + first, reactions);
        }
#pragma unroll
        for (int product = 0; product < products; ++product) add_scaled(sums_[product], unit, pulls[product]);
        __syncwarp();
        return frame_.pull_at(place,
                              scaled(strength, joined(scaled(one, of_targets_), mass_unit_, far.reactions[lane_])));
    }

    // Adds the sums to each lane's own targets.
    __device__ void finish(const Point<float> (&target)[lane_targets], Point<float> (&pulls)[lane_targets]) {
        const float4 common = warp_sum(of_sources_);
        __syncwarp();
#pragma unroll
        for (int product = 0; product < products; ++product) store_rows(space_.pulls + 16 * product, sums_[product]);
        __syncwarp();
#pragma unroll
        for (int t = 0; t < lane_targets; ++t) {
            const Point<float> far =
                frame_.pull_at(frame_.place_of(target[t]), joined(common, 1, space_.pulls[32 * t + lane_]));
            pulls[t] = {pulls[t].x + far.x, pulls[t].y + far.y, pulls[t].z + far.z, 0};
        }
    }

private:
    // The moments of 16 bodies, as a product's second matrix.
    template <int bodies>
    __device__ uint2 part_of(const Moments<bodies>& moments, int first) const {
        const auto* pairs = reinterpret_cast<const unsigned*>(&moments[row_][first]);
        return {pairs[column_], pairs[column_ + 4]};
    }

    __device__ void store_rows(float4 (*rows)[2], float4 sums) const {
        reinterpret_cast<float2*>(rows[row_])[column_] = {sums.x, sums.y};
        reinterpret_cast<float2*>(rows[row_ + 8])[column_] = {sums.z, sums.w};
    }

    // The terms of the 1, and both parts of those of d.
    __device__ static float4 joined(float4 common, float unit, const float4 (&parts)[2]) {
        float4 sum = parts[0];
        add_scaled(sum, 1, parts[1]);
        add_scaled(common, unit, sum);
        return common;
    }

    WarpSpace& space_;
    const LocalFrame& frame_;
    const int lane_ = threadIdx.x % 32, row_ = lane_ / 4, column_ = lane_ % 4;
    float mass_unit_;
    float4 of_targets_{}, of_sources_{};  // the terms of the 1
    uint4 factors_[products];
    uint2 moments_[products];
    float4 sums_[products]{};
};

#endif

// The warps take turns at the quarters of the source tile, so that the reactions add up in a fixed order.
__global__ void __launch_bounds__(threads, 2)
    sum_sorted_tile_pairs(const Point<float>* positions, Jobs jobs, float softening_squared, const float* heavy_mass,
                          float* sums) {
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
        // If a target is heavy, no source counts as light.
        float max_source_mass = *heavy_mass;
        for (const Point<float>& each : target) max_source_mass = each.w > max_source_mass ? -1 : max_source_mass;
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
            if (__all_sync(~0U, place.w >= nearest_far && place.w <= farthest_far && source.w <= max_source_mass)) {
                const std::uint32_t scrambled = (jobs.first_source(job) + place_in_tile(done) + lane) * 2654435761U;
                reaction = far.add_batch(place, source.w, 1 + static_cast<float>(scrambled >> 20) * 0x1p-21F);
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
