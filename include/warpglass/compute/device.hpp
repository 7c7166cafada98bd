#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace warpglass {

class CudaApi;

enum class Backend { cuda, cpu };

// "cuda" or "cpu".
std::string_view name_of(Backend backend);

// What a device is and has. Sizes are in bytes; a figure that the CPU does not report is 0.
struct DeviceInfo {
    std::string name;
    int compute_capability = 0;  // 90 for sm_90
    int multiprocessors = 0;     // threads on the CPU
    std::size_t memory = 0;
    std::size_t shared_memory_per_block = 0;  // the most that a kernel can opt in to
    std::size_t l2_cache = 0;
    bool has_watchdog = false;      // the driver kills a launch that lasts a few seconds
    int float_to_double_ratio = 2;  // float throughput over double: 2 on an H100 or a CPU, 32 or 64 on a GeForce
    int clock_mhz = 0;              // the peak clock of the multiprocessors
};

// Where kernels run: one CUDA device or, by default, the CPU.
class Device {
public:
    Device() = default;
    Device(CudaApi& cuda, int index) : cuda_(&cuda), index_(index) {}

    Backend backend() const { return is_cuda() ? Backend::cuda : Backend::cpu; }
    bool is_cuda() const { return cuda_ != nullptr; }
    // The CUDA device number, or -1 for the CPU.
    int index() const { return index_; }
    // The CUDA runtime. Call it only if is_cuda().
    CudaApi& cuda() const { return *cuda_; }

    // Queries the driver, which can take milliseconds: keep the result instead of asking in every frame.
    DeviceInfo info() const;
    // The bytes that can be allocated now.
    std::size_t free_memory() const;

    bool operator==(const Device&) const = default;

private:
    CudaApi* cuda_ = nullptr;
    int index_ = -1;
};

// Makes a CUDA device current, and restores the previous one at the end of the scope. Does nothing for the CPU.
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
