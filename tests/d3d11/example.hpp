// The example, compiled as plain C++.
#pragma once

#include <vector_types.h>

#include <functional>

// Runs its main().
int run_example();

// Runs one thread of one of its kernels, with the arguments that cudaLaunchKernel was given.
using KernelThread = std::function<void(uint3 block, uint3 thread)>;
KernelThread bind_example_kernel(const void* kernel, void** arguments);
