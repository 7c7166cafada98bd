#pragma once

#include <string>
#include <vector>

#include "compute/cuda_api.hpp"
#include "platform/shared_library.hpp"

namespace warpglass {

// The major versions of CUDA whose libraries may serve, the best first.
std::vector<int> usable_cuda_majors(CudaVersions versions);

// Loads libNAME.so.MAJOR, as NVRTC and nvJPEG are called. They need not be of this program's version of CUDA.
// Throws Error, which names the files and what to do.
SharedLibrary load_cuda_library(const std::string& name, CudaVersions versions);
// The same for this program and this machine's driver.
SharedLibrary load_cuda_library(const std::string& name);

}  // namespace warpglass
