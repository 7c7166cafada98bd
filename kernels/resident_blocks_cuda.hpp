#pragma once

#include <cuda_runtime.h>

#include "warpglass/compute/cuda_check.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass {

// How many blocks of a kernel the stream's device runs at once.
template <class Kernel>
int resident_blocks(const Stream& stream, Kernel kernel, int block_threads) {
    int multiprocessors = 0;
    check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, stream.device().index()),
          "cudaDeviceGetAttribute");
    int blocks_each = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, kernel, block_threads, 0),
          "cudaOccupancyMaxActiveBlocksPerMultiprocessor");
    return multiprocessors * blocks_each;
}

}  // namespace warpglass
