#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace warpglass {

class CudaApi;

enum class Backend { cuda, cpu };

std::string_view name_of(Backend backend);

struct DeviceInfo {
    std::string name;
    int compute_capability = 0;  // 90 for sm_90
    int multiprocessors = 0;     // threads on the CPU
    std::size_t memory = 0;
    std::size_t shared_memory_per_block = 0;  // the most that a kernel can opt in to
    std::size_t l2_cache = 0;
    bool has_watchdog = false;  // the driver kills a launch that lasts a few seconds
};

// Where kernels run: one CUDA device or, by default, the CPU.
class Device {
public:
    Device() = default;
    Device(CudaApi& cuda, int index) : cuda_(&cuda), index_(index) {}

    Backend backend() const { return is_cuda() ? Backend::cuda : Backend::cpu; }
    bool is_cuda() const { return cuda_ != nullptr; }
    int index() const { return index_; }
    CudaApi& cuda() const { return *cuda_; }

    // Slow: ask once, not every frame.
    DeviceInfo info() const;
    std::size_t free_memory() const;

    bool operator==(const Device&) const = default;

private:
    CudaApi* cuda_ = nullptr;
    int index_ = -1;
};

// Makes a device current, and gives the caller's back at the end of the scope.
class DeviceScope {
public:
    explicit DeviceScope(Device device);
    ~DeviceScope();
    DeviceScope(const DeviceScope&) = delete;
    DeviceScope& operator=(const DeviceScope&) = delete;

private:
    Device previous_;
};

}  // namespace warpglass
