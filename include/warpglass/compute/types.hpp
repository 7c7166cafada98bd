// The vocabulary that kernels share, with or without a CUDA Toolkit.
#pragma once

#include <cstddef>
#include <cstdint>

// The CMake target says whether the library has the CUDA back end. Other builds must assume that it has.
#ifndef WARPGLASS_HAS_CUDA
#define WARPGLASS_HAS_CUDA 1
#endif

// Marks a function that both kernels and host code call.
#ifdef __CUDACC__
#define WARPGLASS_HD __host__ __device__ __forceinline__
#elif defined(_MSC_VER)
#define WARPGLASS_HD __forceinline
#else
#define WARPGLASS_HD inline __attribute__((always_inline))
#endif

// Spares each thread its own copy of a kernel's parameter. Cards before sm_70 lack the annotation.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define WARPGLASS_GRID_CONSTANT
#else
#define WARPGLASS_GRID_CONSTANT __grid_constant__
#endif

// Compiles a CPU loop for each vector width; the loader picks the widest that the processor has.
#if !defined(__x86_64__) || defined(__clang__) || defined(__CUDACC__)
#define WARPGLASS_VECTORISED
#elif __GNUC__ >= 12
#define WARPGLASS_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else  // GCC 11 cannot choose a clone by x86-64 level.
#define WARPGLASS_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#endif

#if defined(__CUDACC__) || (WARPGLASS_HAS_CUDA && __has_include(<vector_types.h>))
#include <vector_types.h>
#else
// The names and layouts that CUDA gives them.
// clang-format off
struct alignas(2) uchar2 { unsigned char x, y; };
struct alignas(4) uchar4 { unsigned char x, y, z, w; };
struct alignas(8) int2 { int x, y; };
struct int3 { int x, y, z; };
struct alignas(16) int4 { int x, y, z, w; };
struct alignas(8) uint2 { unsigned x, y; };
struct uint3 { unsigned x, y, z; };
struct alignas(16) uint4 { unsigned x, y, z, w; };
struct alignas(8) float2 { float x, y; };
struct float3 { float x, y, z; };
struct alignas(16) float4 { float x, y, z, w; };
struct alignas(16) double2 { double x, y; };
struct double3 { double x, y, z; };
// clang-format on
#endif

struct CUstream_st;
struct CUevent_st;

namespace warpglass {

using StreamHandle = CUstream_st*;  // cudaStream_t; ignored on the CPU back end
using EventHandle = CUevent_st*;    // cudaEvent_t

// The size of an image, in pixels.
struct Size {
    int width = 0;
    int height = 0;

    WARPGLASS_HD constexpr std::size_t area() const { return static_cast<std::size_t>(width) * height; }
    bool operator==(const Size&) const = default;
};

// The quotient, rounded up. The value must not be negative, and the divisor must be positive.
template <class T>
WARPGLASS_HD constexpr T divide_up(T value, T divisor) {
    return (value + divisor - 1) / divisor;
}

}  // namespace warpglass
