#include "platform/shared_library.hpp"

#include <dlfcn.h>

#include "warpglass/compute/error.hpp"

namespace warpglass {

SharedLibrary::SharedLibrary(std::string file) : file_(std::move(file)) {
    for (const char* folder : {"", WARPGLASS_CUDA_LIBRARY_DIR "/", "/usr/local/cuda/lib64/"}) {
        handle_ = dlopen((folder + file_).c_str(), RTLD_NOW | RTLD_LOCAL);
        if (handle_ != nullptr) return;
    }
    throw Error(file_ + " was not found: install it from the CUDA Toolkit, or add its folder to LD_LIBRARY_PATH");
}

void* SharedLibrary::address_of(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) throw Error("the installed " + file_ + " has no " + name);
    return address;
}

}  // namespace warpglass
