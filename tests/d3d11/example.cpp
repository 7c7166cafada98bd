#include "example.hpp"

#include <tuple>
#include <utility>

namespace {

// What nvcc would provide. Threads run one after another, so a plain sum is atomic.
uint3 threadIdx, blockIdx;

void atomicAdd(unsigned* sum, unsigned value) {
    *sum += value;
}

template <class... Parameters>
KernelThread bind_kernel(void (*kernel)(Parameters...), void** arguments) {
    const auto next = [&] { return *arguments++; };
    const std::tuple<Parameters...> copies{*static_cast<Parameters*>(next())...};
    return [kernel, copies](uint3 block, uint3 thread) {
        blockIdx = block;
        threadIdx = thread;
        std::apply(kernel, copies);
    };
}

}  // namespace

#define main run_example
#include "../../examples/d3d11_mesh.cu"
#undef main

KernelThread bind_example_kernel(const void* kernel, void** arguments) {
    if (kernel == reinterpret_cast<const void*>(write_disc)) return bind_kernel(write_disc, arguments);
    if (kernel == reinterpret_cast<const void*>(count_brightness)) return bind_kernel(count_brightness, arguments);
    return nullptr;
}
