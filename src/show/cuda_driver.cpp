#include "show/cuda_driver.hpp"

#include <link.h>

#include <atomic>
#include <utility>

namespace warpglass::client::cuda {
namespace {

unsigned long long libraries_loaded() {
    unsigned long long count = 0;
    dl_iterate_phdr(
        [](dl_phdr_info* library, std::size_t /*size*/, void* result) {
            *static_cast<unsigned long long*>(result) = library->dlpi_adds;
            return 1;
        },
        &count);
    return count;
}

}  // namespace

const Driver* loaded_driver() {
    static std::atomic<void*> library;
    if (library == nullptr) {
        // dlopen() searches the disk for a library that is not loaded, which takes longer than a small copy.
        thread_local unsigned long long last_count = 0;
        if (const auto count = libraries_loaded(); std::exchange(last_count, count) == count) return nullptr;
        void* found = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD);
        if (found == nullptr) return nullptr;
        library = found;
    }
    static const Driver driver{library};
    return &driver;
}

}  // namespace warpglass::client::cuda
