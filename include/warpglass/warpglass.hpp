// The whole library. It includes no OpenGL header, so it goes with any loader, in any order.
#pragma once

#include "compute/array.hpp"
#include "compute/texture.hpp"
#include "interop/interop.hpp"

// These launch kernels, so with a CUDA Toolkit they need nvcc.
#if defined(__CUDACC__) || !WARPGLASS_HAS_CUDA
#include "compute/for_each.hpp"
#include "compute/generate.hpp"
#endif
