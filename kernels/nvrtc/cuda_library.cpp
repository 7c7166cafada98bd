#include "kernels/nvrtc/cuda_library.hpp"

#include <fmt/format.h>

#include "warpglass/compute/error.hpp"

namespace warpglass {

std::vector<int> usable_cuda_majors(CudaVersions versions) {
    // The program's own version comes first, since CUDA 13 lacks some of the cards that a build with 12 runs on.
    std::vector<int> majors;
    const int own = versions.runtime / 1000;
    if (own != 0) majors.push_back(own);
    for (const int major : {13, 12}) {
        if (major != own && (versions.driver == 0 || major <= versions.driver / 1000)) majors.push_back(major);
    }
    return majors;
}

SharedLibrary load_cuda_library(const std::string& name, CudaVersions versions) {
    std::string files;
    for (const int major : usable_cuda_majors(versions)) {
        const std::string file = fmt::format("lib{}.so.{}", name, major);
        try {
            return SharedLibrary(file);
        } catch (const Error&) {
            files += (files.empty() ? "" : " or ") + file;
        }
    }
    throw Error(files +
                " was not found: pip install 'warpglass[cuda12]', or add the CUDA Toolkit's lib64 to LD_LIBRARY_PATH");
}

SharedLibrary load_cuda_library(const std::string& name) {
    CudaApi* cuda = system_cuda();
    return load_cuda_library(name, cuda == nullptr ? CudaVersions{} : cuda->versions());
}

}  // namespace warpglass
