#include "compute/cuda_api.hpp"

#include "warpglass/compute/error.hpp"

namespace warpglass {

#if !WARPGLASS_HAS_CUDA
CudaApi* system_cuda() {
    return nullptr;
}
#endif

std::string cuda_version_text(int version) {
    return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string why_cuda_is_unusable(CudaApi* cuda, int device) {
    constexpr int insufficient_driver = 35;
    constexpr int no_device = 100;
    constexpr int no_kernel_image = 209;

    if (cuda == nullptr) return "this program was built without the CUDA Toolkit";
    const CudaVersions versions = cuda->versions();
    if (versions.driver == 0) return "no NVIDIA driver is installed";
    int capability = 0;
    try {
        const int count = cuda->device_count();
        if (device < 0 || device >= count) {
            return "there is no CUDA device " + std::to_string(device) + " (choose 0 to " + std::to_string(count - 1) +
                   ")";
        }
        capability = cuda->device_info(device).compute_capability;
        const DeviceScope scope(Device(*cuda, device));
        cuda->require_kernel_image();
        return {};
    } catch (const CudaError& error) {
        switch (error.code()) {
            case insufficient_driver:
                return "the NVIDIA driver is too old: it supports CUDA " + cuda_version_text(versions.driver) +
                       ", and this program needs " + cuda_version_text(versions.runtime);
            case no_device: return "the NVIDIA driver sees no GPU";
            case no_kernel_image:
                return "this program holds no code for the GPU's architecture, sm_" + std::to_string(capability);
            default: return error.what();
        }
    } catch (const OutOfMemory& error) {
        return error.what();
    }
}

}  // namespace warpglass
