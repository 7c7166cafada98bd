// The runtime can load modules only since CUDA 12.8, so this asks the driver.
#include <cuda.h>

#include "kernels/nvrtc/module.hpp"
#include "platform/shared_library.hpp"
#include "warpglass/compute/cuda_check.hpp"

#define DRIVER(name) WARPGLASS_FUNCTION(driver(), name)

namespace warpglass::nvrtc {
namespace {

const SharedLibrary& driver() {
    static const SharedLibrary library("libcuda.so.1");
    return library;
}

// The driver and the runtime number their errors alike.
void check_driver(CUresult status, const char* call) {
    check(static_cast<cudaError_t>(status), call);
}

class DriverModule final : public Module {
public:
    DriverModule(const Stream& stream, const std::string& code) : stream_(&stream), code_(code) {
        check_driver(DRIVER(cuModuleLoadData)(&module_, code.data()), "loading a compiled kernel");
    }
    ~DriverModule() override {
        cudaStreamSynchronize(stream_->handle());
        unload_(module_);
    }
    DriverModule(const DriverModule&) = delete;
    DriverModule& operator=(const DriverModule&) = delete;

    std::span<std::byte> variable(const std::string& name) const override {
        // Asking in vain does no harm, but compute-sanitizer would report it as an error of the user's.
        if (code_.find(name) == std::string::npos) return {};
        CUdeviceptr address = 0;
        std::size_t bytes = 0;
        const CUresult status = DRIVER(cuModuleGetGlobal)(&address, &bytes, module_, name.c_str());
        if (status == CUDA_ERROR_NOT_FOUND) return {};
        check_driver(status, "cuModuleGetGlobal");
        return {reinterpret_cast<std::byte*>(address), bytes};
    }

    int resident_blocks(const char* kernel, int block_threads) const override {
        int blocks_each = 0;
        check_driver(
            DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor)(&blocks_each, function(kernel), block_threads, 0),
            "cuOccupancyMaxActiveBlocksPerMultiprocessor");
        return stream_->device().info().multiprocessors * blocks_each;
    }

    void launch(const char* kernel, Size blocks, Size block, std::span<void*> arguments) const override {
        check_driver(launch_(function(kernel), blocks.width, blocks.height, 1, block.width, block.height, 1, 0,
                             stream_->handle(), arguments.data(), nullptr),
                     "launching a compiled kernel");
    }

private:
    CUfunction function(const char* kernel) const {
        CUfunction found = nullptr;
        check_driver(get_function_(&found, module_, kernel), "cuModuleGetFunction");
        return found;
    }

    decltype(&cuModuleUnload) unload_ = DRIVER(cuModuleUnload);
    decltype(&cuModuleGetFunction) get_function_ = DRIVER(cuModuleGetFunction);
    decltype(&cuLaunchKernel) launch_ = DRIVER(cuLaunchKernel);
    const Stream* stream_;
    std::string code_;
    CUmodule module_ = nullptr;
};

}  // namespace

std::unique_ptr<Module> Module::load(const Stream& stream, const std::string& code) {
    return std::make_unique<DriverModule>(stream, code);
}

}  // namespace warpglass::nvrtc
