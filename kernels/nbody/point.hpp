#pragma once

#include <cmath>

#include "warpglass/compute/types.hpp"

namespace warpglass::nbody {

// A vector that moves in 16-byte loads. `w` is the mass of a position, and is unused otherwise.
template <class Real>
struct alignas(16) Point {
    Real x, y, z, w;
};

template <class To, class From>
WARPGLASS_HD Point<To> point_cast(const Point<From>& p) {
    return {static_cast<To>(p.x), static_cast<To>(p.y), static_cast<To>(p.z), static_cast<To>(p.w)};
}

// Plummer softening: the potential is -m / sqrt(r^2 + length^2).
template <class Real>
struct Softening {
    // Never quite 0, so that bodies in one place pull on each other with 0 times a finite number and need no test.
    Real squared;
    // 1 / length, or 0 without softening: two bodies in one place then have no energy instead of an infinite one.
    Real depth;
};

// One instruction each on both back ends, where fminf() is a call on the CPU. If `a` is not a number, they give `b`.
WARPGLASS_HD float lesser(float a, float b) {
#ifdef __CUDA_ARCH__
    return fminf(a, b);
#else
    return a < b ? a : b;
#endif
}

WARPGLASS_HD float greater(float a, float b) {
#ifdef __CUDA_ARCH__
    return fmaxf(a, b);
#else
    return a > b ? a : b;
#endif
}

// 1 / sqrt(value), in one instruction for a float on the GPU.
template <class Real>
WARPGLASS_HD Real inverse_root(Real value) {
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(Real) == sizeof(float)) {
        // rsqrtf() spends three more on subnormal numbers, which Softening rules out.
        asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
        return value;
    } else {
        return rsqrt(value);
    }
#else
    return 1 / std::sqrt(value);
#endif
}

// Three fused multiply-adds.
template <class Real>
WARPGLASS_HD Real softened_square(Real x, Real y, Real z, Real softening_squared) {
    return softening_squared + x * x + y * y + z * z;
}

// Adds the acceleration that a source gives to a body at (x, y, z).
template <class Real>
WARPGLASS_HD void add_pull(const Point<Real>& source, Real x, Real y, Real z, Real softening_squared, Real& ax,
                           Real& ay, Real& az) {
    const Real dx = source.x - x;
    const Real dy = source.y - y;
    const Real dz = source.z - z;
    const Real inverse = inverse_root(softened_square(dx, dy, dz, softening_squared));
    const Real strength = (source.w * inverse) * (inverse * inverse);
    ax += strength * dx;
    ay += strength * dy;
    az += strength * dz;
}

}  // namespace warpglass::nbody
