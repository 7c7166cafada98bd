#include "platform/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>

#include "warpglass/compute/error.hpp"

namespace warpglass {

SharedLibrary::SharedLibrary(std::string file) : file_(std::move(file)) {
    for (const char* folder : {"", WARPGLASS_CUDA_LIBRARY_DIR "/", "/usr/local/cuda/lib64/"}) {
        handle_ = dlopen((folder + file_).c_str(), RTLD_NOW | RTLD_LOCAL);
        if (handle_ != nullptr) return;
    }
    throw Error(file_ + " was not found: install it from the CUDA Toolkit, or add its folder to LD_LIBRARY_PATH");
}

void SharedLibrary::preload_sibling(const std::string& file) const {
    const link_map* loaded = nullptr;
    if (dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0) return;
    std::error_code ignored;
    const std::filesystem::path path = loaded->l_name;
    // The library may have been found through a link from another folder.
    for (const std::filesystem::path& own : {path, std::filesystem::canonical(path, ignored)}) {
        if (dlopen((own.parent_path() / file).c_str(), RTLD_NOW | RTLD_LOCAL) != nullptr) return;
    }
}

void* SharedLibrary::address_of(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) throw Error("the installed " + file_ + " has no " + name);
    return address;
}

}  // namespace warpglass
