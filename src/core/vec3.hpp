#pragma once

#include <cmath>
#include <type_traits>

#include "warpglass/compute/types.hpp"

namespace warpglass {

// One instruction each on both back ends, where fminf() is a call on the CPU.
template <class A, class B>
WARPGLASS_HD std::common_type_t<A, B> min(A a, B b) {
    return a < b ? a : b;
}
template <class A, class B>
WARPGLASS_HD std::common_type_t<A, B> max(A a, B b) {
    return a > b ? a : b;
}
WARPGLASS_HD float clamp(float value, float low, float high) {
    return min(max(value, low), high);
}
WARPGLASS_HD int clamp(int value, int low, int high) {
    return value < low ? low : value > high ? high : value;
}

// Rises smoothly from 0 at `from` to 1 at `to`, which may be the smaller.
WARPGLASS_HD float smoothstep(float from, float to, float value) {
    const float t = clamp((value - from) / (to - from), 0.0F, 1.0F);
    return t * t * (3 - 2 * t);
}

WARPGLASS_HD float inverse_root(float value) {
#ifdef __CUDA_ARCH__
    return rsqrtf(value);
#else
    return 1 / std::sqrt(value);
#endif
}

// One instruction on the GPU, where __fdividef() spends five more on subnormal numbers. Here those count as 0.
WARPGLASS_HD float quick_inverse(float value) {
#ifdef __CUDA_ARCH__
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
#else
    return 1 / value;
#endif
}

// A place, a direction or a linear colour.
struct Vec3 {
    float x = 0, y = 0, z = 0;

    WARPGLASS_HD Vec3 operator+(Vec3 b) const { return {x + b.x, y + b.y, z + b.z}; }
    WARPGLASS_HD Vec3 operator-(Vec3 b) const { return {x - b.x, y - b.y, z - b.z}; }
    WARPGLASS_HD Vec3 operator-() const { return {-x, -y, -z}; }
    WARPGLASS_HD Vec3 operator*(Vec3 b) const { return {x * b.x, y * b.y, z * b.z}; }
    WARPGLASS_HD Vec3 operator*(float scale) const { return {x * scale, y * scale, z * scale}; }
    WARPGLASS_HD void operator+=(Vec3 b) { *this = *this + b; }
};

// Moves in one 16-byte load.
struct alignas(16) Vec4 {
    Vec3 xyz;
    float w = 0;
};

WARPGLASS_HD float dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
WARPGLASS_HD Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
WARPGLASS_HD float length(Vec3 v) {
    return std::sqrt(dot(v, v));
}
// Zero stays zero.
WARPGLASS_HD Vec3 normalize(Vec3 v) {
    return v * inverse_root(dot(v, v) + 1e-20F);
}
WARPGLASS_HD Vec3 no_longer_than(float limit, Vec3 v) {
    return v * min(1, limit * inverse_root(dot(v, v) + 1e-20F));
}
template <class T>
WARPGLASS_HD T mix(T a, T b, float share) {
    return a + (b - a) * share;
}

struct Ray {
    Vec3 origin, direction;

    WARPGLASS_HD Vec3 at(float distance) const { return origin + direction * distance; }
};

}  // namespace warpglass
