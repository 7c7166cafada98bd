// The whole library. It includes no OpenGL header, so it goes with any loader, in any order.
#pragma once

#include "compute/array.hpp"
#include "compute/texture.hpp"
#include "interop/interop.hpp"

// These launch kernels, so they need nvcc unless the library has only the CPU back end.
#if defined(__CUDACC__) || !WARPGLASS_HAS_CUDA
#include "compute/for_each.hpp"
#include "compute/generate.hpp"
#endif
