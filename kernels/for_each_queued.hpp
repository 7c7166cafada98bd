// for_each and generate, through a LaunchQueue. Include it from a .cu file.
#pragma once

#include <algorithm>

#include "kernels/screen_part.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass {

template <class Body>
struct PixelJob {
    Size size;
    Body body;
};

#ifdef __CUDACC__
template <class Body>
__global__ void __launch_bounds__(256) each_pixel_of_jobs(const PixelJob<Body>* __restrict__ jobs) {
    const PixelJob<Body>& job = jobs[blockIdx.z];
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < job.size.width && y < job.size.height) job.body(x, y);
}

template <class Body>
void launch_together(const Stream& stream, std::span<const std::byte> bytes, const std::byte* on_device) {
    const auto jobs = LaunchQueue::as<PixelJob<Body>>(bytes);
    dim3 blocks(1, 1, jobs.size());
    for (const PixelJob<Body>& job : jobs) {
        blocks.x = std::max<unsigned>(blocks.x, divide_up(job.size.width, 32));
        blocks.y = std::max<unsigned>(blocks.y, divide_up(job.size.height, 8));
    }
    const DeviceScope scope(stream.device());
    each_pixel_of_jobs<<<blocks, dim3(32, 8), 0, stream.handle()>>>(reinterpret_cast<const PixelJob<Body>*>(on_device));
    check_launch("each_pixel_of_jobs");
}
#endif

template <class Body>
void launch_apart(const Stream& stream, std::span<const std::byte> bytes, const std::byte* /*on_device*/) {
    for (const PixelJob<Body>& job : LaunchQueue::as<PixelJob<Body>>(bytes)) for_each(stream, job.size, job.body);
}

// The queue may be null. A view's launches must have rising phases.
template <class Body>
void for_each(const Stream& stream, [[maybe_unused]] LaunchQueue* queue, [[maybe_unused]] int phase, Size size,
              const Body& body) {
#ifdef __CUDACC__
    if (queue != nullptr && queue->is_gathering() && size.area() > 0) {
        // One that fills the card by itself gains nothing, and would make the grid of the others too large.
        constexpr std::size_t large = 1 << 18;
        return queue->add(phase, size.area() < large ? launch_together<Body> : launch_apart<Body>,
                          PixelJob<Body>{size, body});
    }
#endif
    for_each(stream, size, body);
}

template <class Functor>
struct StoreInPart {
    ImageView<uchar4> image;
    int2 corner;
    Functor functor;

    WARPGLASS_HD void operator()(int x, int y) const { image.store(corner.x + x, corner.y + y, functor(x, y)); }
};

// The part's pixel at (x, y) = functor(x, y). It comes after every other phase.
template <class Functor>
void generate(const Stream& stream, const ScreenPart& part, const Functor& functor) {
    for_each(stream, part.queue, INT32_MAX, part.size, StoreInPart<Functor>{part.image, part.corner, functor});
}

}  // namespace warpglass
