#include <nvrtc.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "kernels/nvrtc/compiler.hpp"
#include "kernels/nvrtc/cuda_library.hpp"
#include "warpglass/compute/error.hpp"

#define NVRTC(name) WARPGLASS_FUNCTION(nvrtc_library(), name)

namespace warpglass::nvrtc {
namespace {

SharedLibrary load_nvrtc() {
    SharedLibrary library = load_cuda_library("nvrtc");
    int major = 0;
    int minor = 0;
    if (WARPGLASS_FUNCTION(library, nvrtcVersion)(&major, &minor) == NVRTC_SUCCESS)
        library.preload_sibling("libnvrtc-builtins.so." + std::to_string(major) + "." + std::to_string(minor));
    return library;
}

const SharedLibrary& nvrtc_library() {
    static const SharedLibrary library = load_nvrtc();
    return library;
}

void check(nvrtcResult status, const std::string& log = {}) {
    if (status == NVRTC_SUCCESS) return;
    throw Error(std::string("NVRTC failed: ") + NVRTC(nvrtcGetErrorString)(status) + (log.empty() ? "" : "\n" + log));
}

// The card's own if NVRTC knows it, or else the newest before it.
int nearest_architecture(int compute_capability) {
    int count = 0;
    check(NVRTC(nvrtcGetNumSupportedArchs)(&count));
    std::vector<int> known(count);
    check(NVRTC(nvrtcGetSupportedArchs)(known.data()));
    const auto newer = std::upper_bound(known.begin(), known.end(), compute_capability);
    if (newer == known.begin()) throw Error("this NVRTC no longer compiles for this GPU");
    return newer[-1];
}

template <class GetSize, class Get>
std::string fetch(nvrtcProgram program, GetSize get_size, Get get) {
    std::size_t size = 0;
    check(get_size(program, &size));
    std::string bytes(size, '\0');
    check(get(program, bytes.data()));
    return bytes;
}

}  // namespace

void require_compiler() {
    nvrtc_library();
}

Compilation compile(const SourceFile& source, std::span<const SourceFile> headers, int compute_capability) {
    std::vector<const char*> names, texts;
    for (const SourceFile& header : headers) {
        names.push_back(header.name.c_str());
        texts.push_back(header.text.c_str());
    }
    nvrtcProgram program = nullptr;
    check(NVRTC(nvrtcCreateProgram)(&program, source.text.c_str(), source.name.c_str(), static_cast<int>(names.size()),
                                    texts.data(), names.data()));
    const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program, NVRTC(nvrtcDestroyProgram));

    // For a card that is newer than NVRTC, the driver finishes the job from PTX.
    const int architecture = nearest_architecture(compute_capability);
    const bool native = architecture == compute_capability;
    const std::string target = (native ? "-arch=sm_" : "-arch=compute_") + std::to_string(architecture);
    const std::string prelude = "--pre-include=" + headers.front().name;
    const char* options[] = {"--std=c++20", "--no-source-include", target.c_str(), prelude.c_str()};
    const nvrtcResult status = NVRTC(nvrtcCompileProgram)(program, std::size(options), options);

    Compilation result;
    result.log = fetch(program, NVRTC(nvrtcGetProgramLogSize), NVRTC(nvrtcGetProgramLog)).c_str();
    if (status == NVRTC_ERROR_COMPILATION) return result;
    check(status, result.log);
    result.code = native ? fetch(program, NVRTC(nvrtcGetCUBINSize), NVRTC(nvrtcGetCUBIN))
                         : fetch(program, NVRTC(nvrtcGetPTXSize), NVRTC(nvrtcGetPTX));
    return result;
}

}  // namespace warpglass::nvrtc
