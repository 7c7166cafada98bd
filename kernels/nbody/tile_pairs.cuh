// What the two kernels of direct gravity share. Bodies are cut into tiles, and a job is one pair of tiles.
#pragma once

#include <cstdint>

#include "kernels/nbody/point.hpp"

namespace warpglass::nbody::tile_pairs {

constexpr int warps = 4;
constexpr int threads = 32 * warps;

// Job k * tiles + t pairs tile t with the one k places on, wrapping round. The first `count()` cover each pair once.
struct Jobs {
    std::uint32_t bodies, tile_size, tiles;
    std::uint32_t first = 0, last = 0;  // of this launch

    std::uint32_t count() const { return tiles * (tiles + 1) / 2; }
    __device__ std::uint32_t first_target(std::uint32_t job) const { return job % tiles * tile_size; }
    __device__ std::uint32_t first_source(std::uint32_t job) const { return (job + job / tiles) % tiles * tile_size; }
};

// A job's sums are six rows of tile_size: x, y and z for its targets, and then for its sources.
constexpr int rows = 6;
constexpr int first_source_row = 3;

__device__ __forceinline__ float inverse_cube(float square) {
    const float inverse = inverse_root(square);
    return inverse * inverse * inverse;
}

// Corrects the cube of the hardware's 20-bit estimate in one go, by the series of (1 - error)^-1.5.
__device__ __forceinline__ double inverse_cube(double square) {
    double estimate;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(square));
    const double squared = estimate * estimate;
    const double cubed = squared * estimate;
    const double error = fma(-square, squared, 1.0);
    return fma(cubed * error, fma(1.875, error, 1.5), cubed);
}

// Each lane pulls on its own targets with all 32 sources of a batch, and returns the reaction on the source that has
// its number. The lanes work on different sources, and after each one pass its reaction to the next lane. The batch is
// stored twice over, so that a lane can read on from its own place without wrapping.
template <class Real, int targets>
__device__ __forceinline__ Point<Real> pull_with_batch(const Point<Real> (&batch)[64],
                                                       const Point<Real> (&target)[targets], Real softening_squared,
                                                       Point<Real> (&pulls)[targets]) {
    const int lane = threadIdx.x % 32;
    Real rx = 0, ry = 0, rz = 0;
#pragma unroll 2
    for (int turn = 0; turn < 32; ++turn) {
        const Point<Real> source = batch[lane + turn];
#pragma unroll
        for (int t = 0; t < targets; ++t) {
            const Real dx = source.x - target[t].x;
            const Real dy = source.y - target[t].y;
            const Real dz = source.z - target[t].z;
            const Real strength = inverse_cube(softened_square(dx, dy, dz, softening_squared));
            const Real pull = strength * source.w;
            const Real reaction = strength * target[t].w;
            pulls[t].x += pull * dx;
            pulls[t].y += pull * dy;
            pulls[t].z += pull * dz;
            rx += reaction * dx;
            ry += reaction * dy;
            rz += reaction * dz;
        }
        rx = __shfl_sync(~0U, rx, lane + 1);
        ry = __shfl_sync(~0U, ry, lane + 1);
        rz = __shfl_sync(~0U, rz, lane + 1);
    }
    return {-rx, -ry, -rz, 0};
}

template <class Real>
struct Kernel {
    void (*sum)(const Point<Real>* positions, Jobs jobs, Real softening_squared, const Real* heavy_mass, Real* sums);
    std::uint32_t tile_size;
};

// For bodies in the order of a Hilbert curve, with those above `heavy_mass` apart. It has no `sum` where the card, or
// the code that was built for it, is older than Ampere.
Kernel<float> tensor_kernel();

}  // namespace warpglass::nbody::tile_pairs
