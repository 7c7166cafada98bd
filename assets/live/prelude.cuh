// Goes before every live kernel. docs/live-kernels.md describes what it offers.
#pragma once

#include "inputs.cuh"
#include "maths.cuh"

using Frame = warpglass::live::Inputs;

struct Vertex {
    float3 position;
    float3 colour;
};

namespace warpglass::live {

template <class = void>
constexpr bool has_output = false;

constexpr long long most_threads = 1 << 26;

__device__ inline unsigned pack(float3 colour) {
    const auto level = [](float value) { return __float2uint_rn(255 * __saturatef(value)); };
    return level(colour.x) | level(colour.y) << 8 | level(colour.z) << 16 | 0xff000000;
}

// Calls body(x, y) if this thread lies inside the extent.
template <class Body>
__device__ void within(Extent extent, Body body) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < extent.width && y < extent.height) body(x, y);
}

__device__ inline void store(Destination image, int x, int y, int width, float3 colour) {
    if (image.surface != 0) return surf2Dwrite(pack(colour), image.surface, 4 * x, y);
    static_cast<unsigned*>(image.data)[y * width + x] = pack(colour);
}

__device__ inline void store(Destination vertices, int x, int y, int width, Vertex vertex) {
    const auto [place, colour] = vertex;
    static_cast<float4*>(vertices.data)[y * width + x] = {place.x, place.y, place.z, __uint_as_float(pack(colour))};
}

}  // namespace warpglass::live

#define WARPGLASS_CHECK(columns, rows)                                                                                 \
    static_assert(                                                                                                     \
        (columns) >= 1 && (rows) >= 1 && (rows) <= 65536 && 1LL * (columns) * (rows) <= warpglass::live::most_threads, \
        "a size must be from 1 to 67,108,864 in all, with at most 65,536 rows")

// An error in a kernel's call then points at the user's own line.
#define WARPGLASS_OUTPUT(kind, columns, rows, extent, call)                                                       \
    WARPGLASS_CHECK(columns, rows);                                                                               \
    template <>                                                                                                   \
    constexpr bool warpglass::live::has_output<> = true;                                                          \
    __device__ warpglass::live::Shape warpglass_shape{warpglass::live::Output::kind, {columns, rows}};            \
    extern "C" __global__ void __launch_bounds__(256)                                                             \
        warpglass_write(warpglass::live::Destination to, const Frame frame) {                                     \
        using warpglass::live::Extent;                                                                            \
        const Extent size = extent;                                                                               \
        warpglass::live::within(size, [&](int x, int y) { warpglass::live::store(to, x, y, size.width, call); }); \
    }

#define IMAGE(function) WARPGLASS_OUTPUT(image, 1, 1, (Extent{frame.width, frame.height}), ::function(x, y, frame))
#define POINTS(function, count) WARPGLASS_OUTPUT(points, count, 1, warpglass_shape.extent, ::function(x, frame))
#define MESH(function, columns, rows) \
    WARPGLASS_OUTPUT(mesh, columns, rows, warpglass_shape.extent, ::function(x, y, frame))

#define STEP(function, columns, rows)                                                                   \
    WARPGLASS_CHECK(columns, rows);                                                                     \
    __device__ warpglass::live::Extent warpglass_step_extent{columns, rows};                            \
    extern "C" __global__ void __launch_bounds__(256) warpglass_step(const Frame frame) {               \
        warpglass::live::within(warpglass_step_extent, [&](int x, int y) { ::function(x, y, frame); }); \
    }

#define STEPS_PER_FRAME(count)                                                            \
    static_assert((count) >= 1 && (count) <= 1000, "a frame takes from 1 to 1000 steps"); \
    __device__ int warpglass_steps_per_frame = (count)

// An index past either end reaches the last element: a stray address would cost the user CUDA until a restart.
#define STATE(Type, name, count)                                                                            \
    static_assert((count) >= 1 && sizeof(Type) * (count) <= 1ULL << 30, "the state must be 1 GiB or less"); \
    __device__ Type warpglass_state[count];                                                                 \
    __device__ constexpr struct {                                                                           \
        __device__ Type& operator[](unsigned index) const {                                                 \
            return warpglass_state[min(index, static_cast<unsigned>((count)-1))];                           \
        }                                                                                                   \
    } name {                                                                                                \
    }

#define PARAMETER(Type, name, ...) __constant__ Type name
