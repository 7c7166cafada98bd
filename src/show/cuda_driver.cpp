#include "show/cuda_driver.hpp"

#include <atomic>

namespace warpglass::client::cuda {

const Driver* loaded_driver() {
    static std::atomic<void*> library;
    if (library == nullptr) {
        void* found = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD);
        if (found == nullptr) return nullptr;
        library = found;
    }
    static const Driver driver{library};
    return &driver;
}

}  // namespace warpglass::client::cuda
