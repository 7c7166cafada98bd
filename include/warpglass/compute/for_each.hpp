// Runs one kernel body on either back end. Include it from a .cu file, which compiles as C++ without a CUDA Toolkit.
// Pass a struct with a WARPGLASS_HD operator(): nvcc hides a lambda behind an indirect call on the CPU.
#pragma once

#include "stream.hpp"
#ifdef __CUDACC__
#include "cuda_check.hpp"
#elif WARPGLASS_HAS_CUDA
#error "for_each launches CUDA kernels: include it from a .cu file"
#endif

namespace warpglass {

// How many blocks of 256 threads must fit on a multiprocessor at once. A body that waits for memory can ask for more
// than its registers would allow, in a static member `resident_blocks`. 0 leaves it to the compiler.
template <class Body>
inline constexpr int resident_blocks_of = 0;
template <class Body>
requires(Body::resident_blocks > 0) inline constexpr int resident_blocks_of<Body> = Body::resident_blocks;

#ifdef __CUDACC__
namespace detail {

template <class Body>
__global__ void __launch_bounds__(256, resident_blocks_of<Body>)
    each_index(std::size_t count, const WARPGLASS_GRID_CONSTANT Body body) {
    const std::size_t index = static_cast<std::size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (index < count) body(index);
}

template <class Body>
__global__ void __launch_bounds__(256, resident_blocks_of<Body>)
    each_pixel(Size size, const WARPGLASS_GRID_CONSTANT Body body) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < size.width && y < size.height) body(x, y);
}

}  // namespace detail
#endif

// Calls body(index) for each index below count, in no order.
template <class Body>
void for_each([[maybe_unused]] const Stream& stream, std::size_t count, const Body& body) {
    if (count == 0) return;
#ifdef __CUDACC__
    if (stream.is_cuda()) {
        const DeviceScope scope(stream.device());
        detail::each_index<<<divide_up<std::size_t>(count, 256), 256, 0, stream.handle()>>>(count, body);
        return check_launch("for_each");
    }
#endif
#ifdef _OPENMP
#pragma omp parallel for if (count >= 1024) firstprivate(body)
#endif
    for (std::size_t index = 0; index < count; ++index) body(index);
}

// Calls body(x, y) for each pixel, in no order.
template <class Body>
void for_each([[maybe_unused]] const Stream& stream, Size size, const Body& body) {
    if (size.area() == 0) return;
#ifdef __CUDACC__
    if (stream.is_cuda()) {
        const DeviceScope scope(stream.device());
        const dim3 tiles(divide_up(size.width, 32), divide_up(size.height, 8));
        detail::each_pixel<<<tiles, dim3(32, 8), 0, stream.handle()>>>(size, body);
        return check_launch("for_each");
    }
#endif
#ifdef _OPENMP
#pragma omp parallel for if (size.area() >= 1024) firstprivate(body) schedule(dynamic, 8)
#endif
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) body(x, y);
    }
}

}  // namespace warpglass
