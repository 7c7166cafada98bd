// A block, or a thread of the CPU, counts its own rows and then adds its bins to the whole.
#include "kernels/image/inspector.hpp"

#include <algorithm>

#include "compute/for_each.hpp"
#include "kernels/atomic_add.hpp"

namespace warpglass::image {
namespace {

WARPGLASS_HD int bin_of(Window window, float value) {
    return static_cast<int>(clamp(window.place(value) * Counts::bins, 0.0F, Counts::bins - 1.0F));
}

#ifdef __CUDACC__
__global__ void __launch_bounds__(Counts::bins * 2) count_rows(Pixels pixels, Window window, Counts* whole) {
    __shared__ unsigned bins[3][Counts::bins];
    const bool has_bin = threadIdx.x < Counts::bins;
    for (int c = 0; has_bin && c < 3; ++c) bins[c][threadIdx.x] = 0;
    __syncthreads();
    for (int y = blockIdx.x; y < pixels.size.height; y += gridDim.x) {
        for (int x = threadIdx.x; x < pixels.size.width; x += blockDim.x) {
            const Vec3 colour = pixels.load(x, y).xyz;
            atomicAdd(&bins[0][bin_of(window, colour.x)], 1U);
            atomicAdd(&bins[1][bin_of(window, colour.y)], 1U);
            atomicAdd(&bins[2][bin_of(window, colour.z)], 1U);
        }
    }
    __syncthreads();
    for (int c = 0; has_bin && c < 3; ++c) atomicAdd(&whole->of[c][threadIdx.x], bins[c][threadIdx.x]);
}
#endif

void count_pixels([[maybe_unused]] const Stream& stream, const Pixels& pixels, Window window, Counts* whole) {
#ifdef __CUDACC__
    if (stream.is_cuda()) {
        count_rows<<<std::min(pixels.size.height, 1024), Counts::bins * 2, 0, stream.handle()>>>(pixels, window, whole);
        return check_launch("count_rows");
    }
#endif
#pragma omp parallel
    {
        Counts own{};
#pragma omp for
        for (int y = 0; y < pixels.size.height; ++y) {
            for (int x = 0; x < pixels.size.width; ++x) {
                const Vec3 colour = pixels.load(x, y).xyz;
                ++own.of[0][bin_of(window, colour.x)];
                ++own.of[1][bin_of(window, colour.y)];
                ++own.of[2][bin_of(window, colour.z)];
            }
        }
        for (int c = 0; c < 3; ++c) {
            for (int bin = 0; bin < Counts::bins; ++bin) atomic_add(&whole->of[c][bin], own.of[c][bin]);
        }
    }
}

struct StartCounts {
    Counts* counts;
    Window window;

    WARPGLASS_HD void operator()(std::size_t) const { *counts = {{}, window}; }
};

struct ReadProbe {
    Pixels before, after;
    int2 pixel;
    Probe* probe;

    WARPGLASS_HD void operator()(std::size_t) const {
        *probe = {before.load(pixel.x, pixel.y), after.load(pixel.x, pixel.y), pixel};
    }
};

}  // namespace

Inspector::Inspector(const Stream& stream)
    : stream_(stream),
      counts_(stream, 1),
      probe_(stream, 1),
      late_counts_(stream.device()),
      late_probe_(stream.device()) {}

bool Inspector::request_counts(const Pixels& pixels, Window window) {
    if (!late_counts_.idle()) return false;
    const DeviceScope scope(stream_.device());
    for_each(stream_, 1, StartCounts{counts_.data(), window});
    count_pixels(stream_, pixels, window, counts_.data());
    late_counts_.request(stream_, counts_.data());
    return true;
}

void Inspector::request_probe(const Pixels& before, const Pixels& after, int2 pixel) {
    if (!late_probe_.idle()) return;
    for_each(stream_, 1, ReadProbe{before, after, pixel, probe_.data()});
    late_probe_.request(stream_, probe_.data());
}

}  // namespace warpglass::image
