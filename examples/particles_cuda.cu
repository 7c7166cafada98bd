// Four million particles fall onto the Aizawa attractor. Usage: particles [STEPS [PICTURE.png]]
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <warpglass/show.hpp>

constexpr int count = 1 << 22, threads = 256;

__device__ float random_coordinate(unsigned seed) {
    seed = (seed ^ seed >> 16) * 0x7feb352dU;
    seed = (seed ^ seed >> 15) * 0x846ca68bU;
    return (seed ^ seed >> 16) / 2147483648.0F - 1;
}

__global__ void scatter(float3* positions) {
    const unsigned i = blockIdx.x * threads + threadIdx.x;
    positions[i] = {random_coordinate(3 * i), random_coordinate(3 * i + 1), 0.6F + random_coordinate(3 * i + 2)};
}

__global__ void advance(float3* positions, float* speeds, float spin, float dt) {
    const unsigned i = blockIdx.x * threads + threadIdx.x;
    const auto [x, y, z] = positions[i];
    const float3 velocity{(z - 0.7F) * x - spin * y, spin * x + (z - 0.7F) * y,
                          0.6F + 0.95F * z - z * z * z / 3 - (x * x + y * y) * (1 + 0.25F * z) + 0.1F * z * x * x * x};
    positions[i] = {x + dt * velocity.x, y + dt * velocity.y, z + dt * velocity.z};
    speeds[i] = norm3df(velocity.x, velocity.y, velocity.z);
}

void check(cudaError_t status) {
    if (status == cudaSuccess) return;
    std::fprintf(stderr, "particles: %s\n", cudaGetErrorString(status));
    std::exit(1);
}

int main(int argc, char** argv) {
    const long steps = argc > 1 ? std::atol(argv[1]) : 10'000'000;
    float3* positions = nullptr;
    float* speeds = nullptr;
    cudaStream_t stream = nullptr;
    check(cudaMalloc(&positions, count * sizeof(float3)));
    check(cudaMalloc(&speeds, count * sizeof(float)));
    check(cudaStreamCreate(&stream));

    for (long step = 0; step < steps; ++step) {
        if (warpglass::button("Scatter") || step == 0) scatter<<<count / threads, threads, 0, stream>>>(positions);
        advance<<<count / threads, threads, 0, stream>>>(positions, speeds, warpglass::slider("spin", 3.5F, 0.5, 6),
                                                         warpglass::slider("time step", 0.0005F, 0.00001, 0.005));
        warpglass::show_points("speed", {&positions->x, {count, 3}}, {speeds, {count}}, stream,
                               {/*kind=*/nullptr, {{"colour_map", "turbo"}}, /*always=*/step == steps - 1});
        warpglass::sync();
        // A program that queued its steps without limit would answer its sliders late.
        if (step % 16 == 0) check(cudaStreamSynchronize(stream));
    }
    return argc > 2 ? !warpglass::screenshot(argv[2]) : !warpglass::wait();
}
