// Vector maths for live kernels. All are templates, so that a kernel's own definitions win over them.
#pragma once

namespace warpglass::live {

template <class T>
constexpr int lanes = 0;
template <>
constexpr int lanes<float2> = 2;
template <>
constexpr int lanes<float3> = 3;
template <>
constexpr int lanes<float4> = 4;

template <class T>
concept Vector = (lanes<T> != 0);

template <Vector V, class Operation>
__device__ V zip(V a, V b, Operation operation) {
    a.x = operation(a.x, b.x);
    a.y = operation(a.y, b.y);
    if constexpr (lanes<V> >= 3) a.z = operation(a.z, b.z);
    if constexpr (lanes<V> >= 4) a.w = operation(a.w, b.w);
    return a;
}

template <Vector V>
__device__ V splat(float value) {
    return zip(V{}, V{}, [=](float, float) { return value; });
}

}  // namespace warpglass::live

// clang-format off
#define WARPGLASS_OPERATOR(op)                                                                                        \
    template <warpglass::live::Vector V> __device__ V operator op(V a, V b) {                                         \
        return warpglass::live::zip(a, b, [](float x, float y) { return x op y; });                                   \
    }                                                                                                                 \
    template <warpglass::live::Vector V> __device__ V operator op(V a, float b) { return a op warpglass::live::splat<V>(b); } \
    template <warpglass::live::Vector V> __device__ V operator op(float a, V b) { return warpglass::live::splat<V>(a) op b; } \
    template <warpglass::live::Vector V, class B> __device__ V& operator op##=(V& a, B b) { return a = a op b; }
WARPGLASS_OPERATOR(+)
WARPGLASS_OPERATOR(-)
WARPGLASS_OPERATOR(*)
WARPGLASS_OPERATOR(/)
// clang-format on

template <warpglass::live::Vector V>
__device__ V operator-(V a) {
    return 0.0F - a;
}

template <warpglass::live::Vector V>
__device__ float dot(V a, V b) {
    const V product = a * b;
    float sum = product.x + product.y;
    if constexpr (warpglass::live::lanes<V> >= 3) sum += product.z;
    if constexpr (warpglass::live::lanes<V> >= 4) sum += product.w;
    return sum;
}

template <warpglass::live::Vector V>
__device__ float length(V a) {
    return sqrtf(dot(a, a));
}

template <warpglass::live::Vector V>
__device__ V normalize(V a) {
    return a * rsqrtf(dot(a, a));
}

template <class = void>
__device__ float3 cross(float3 a, float3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
__device__ T mix(T a, T b, float share) {
    return a + (b - a) * share;
}

template <class = void>
__device__ float clamp(float value, float low, float high) {
    return fminf(fmaxf(value, low), high);
}

template <class = void>
__device__ float smoothstep(float from, float to, float value) {
    const float t = __saturatef((value - from) / (to - from));
    return t * t * (3 - 2 * t);
}

// From 0 to 1, and a function of its arguments alone.
template <class = void>
__device__ float random_at(unsigned a, unsigned b = 0, unsigned c = 0) {
    unsigned bits = 0;
    const unsigned words[] = {a, b, c};
    for (const unsigned word : words) {
        bits = (bits ^ word ^ bits >> 16) * 0x9e3779b1 + 0x7f4a7c15;
        bits = (bits ^ bits >> 15) * 0x85ebca77;
    }
    return static_cast<float>((bits ^ bits >> 13) * 0xc2b2ae3d >> 8) * 0x1p-24F;
}
