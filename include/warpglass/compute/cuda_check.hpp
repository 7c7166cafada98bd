// Error checks for code that calls the CUDA runtime itself.
#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "error.hpp"

namespace warpglass {

// What a status means, with its number.
inline std::string meaning_of(cudaError_t status) {
    // The runtime for Windows gives null where there is no driver.
    const char* meaning = cudaGetErrorString(status);
    return (meaning != nullptr ? meaning : "the CUDA driver cannot be loaded") +
           (" (CUDA error " + std::to_string(status) + ")");
}

// Throws OutOfMemory or CudaError, naming the call, unless it succeeded. It clears the thread's last error.
inline void check(cudaError_t status, const char* call) {
    if (status == cudaSuccess) return;
    cudaGetLastError();  // or the failure would be blamed on the next launch
    const std::string message = std::string(call) + ": " + meaning_of(status);
    if (status == cudaErrorMemoryAllocation) throw OutOfMemory(message);
    throw CudaError(status, message);
}

// Checks the <<<>>> launch just made. It does not wait, so a fault inside the kernel shows in a later call.
inline void check_launch(const char* kernel) {
    check(cudaGetLastError(), kernel);
}

}  // namespace warpglass
