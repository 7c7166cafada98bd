// Histograms of a picture, on either back end. Include it from a .cu file.
// A block, or a thread of the CPU, counts its own rows and then adds its bins to the whole.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/atomic_add.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass {

#ifdef __CUDACC__
namespace detail {

inline constexpr int histogram_threads = 256;

template <int Series, int Bins, class Body>
__global__ void __launch_bounds__(histogram_threads)
    count_rows(Size size, const WARPGLASS_GRID_CONSTANT Body bins_of, unsigned (*whole)[Bins]) {
    static_assert(Bins <= histogram_threads);
    __shared__ unsigned own[Series][Bins];
    const bool has_bin = threadIdx.x < Bins;
    for (int s = 0; has_bin && s < Series; ++s) own[s][threadIdx.x] = 0;
    __syncthreads();
    for (int y = blockIdx.x; y < size.height; y += gridDim.x) {
        for (int x = threadIdx.x; x < size.width; x += blockDim.x) {
            const std::array<int, Series> bins = bins_of(x, y);
            for (int s = 0; s < Series; ++s) atomicAdd(&own[s][bins[s]], 1U);
        }
    }
    __syncthreads();
    for (int s = 0; has_bin && s < Series; ++s) {
        if (own[s][threadIdx.x] != 0) atomicAdd(&whole[s][threadIdx.x], own[s][threadIdx.x]);
    }
}

}  // namespace detail
#endif

// Adds each pixel to one bin of each series in `whole`, which is on the device. bins_of(x, y) says which.
template <int Series, int Bins, class Body>
void count_pixels([[maybe_unused]] const Stream& stream, Size size, const Body& bins_of,
                  unsigned (&whole)[Series][Bins]) {
#ifdef __CUDACC__
    if (stream.is_cuda()) {
        const DeviceScope scope(stream.device());
        detail::count_rows<Series, Bins>
            <<<std::min(size.height, 1024), detail::histogram_threads, 0, stream.handle()>>>(size, bins_of, whole);
        return check_launch("count_rows");
    }
#endif
#pragma omp parallel firstprivate(bins_of, size)
    {
        unsigned own[Series][Bins]{};
#pragma omp for
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) {
                const std::array<int, Series> bins = bins_of(x, y);
                for (int s = 0; s < Series; ++s) ++own[s][bins[s]];
            }
        }
        for (int s = 0; s < Series; ++s) {
            for (int bin = 0; bin < Bins; ++bin) atomic_add(&whole[s][bin], own[s][bin]);
        }
    }
}

}  // namespace warpglass
