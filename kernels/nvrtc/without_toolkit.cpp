// In a build with no CUDA Toolkit, every way to a compiled kernel ends in the same error.
#if !WARPGLASS_HAS_CUDA

#include "kernels/nvrtc/compiler.hpp"
#include "kernels/nvrtc/module.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass::nvrtc {

constexpr const char* no_toolkit = "this program was built without the CUDA Toolkit";

void require_compiler() {
    throw Error(no_toolkit);
}

Compilation compile(const SourceFile& /*source*/, std::span<const SourceFile> /*headers*/, int /*compute_capability*/) {
    throw Error(no_toolkit);
}

std::unique_ptr<Module> Module::load(const Stream& /*stream*/, const std::string& /*code*/) {
    throw Error(no_toolkit);
}

}  // namespace warpglass::nvrtc

#endif
