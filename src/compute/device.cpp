#include "warpglass/compute/device.hpp"

#include <thread>

#include "compute/cuda_api.hpp"
#include "platform/host.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass {

std::string_view name_of(Backend backend) {
    return backend == Backend::cuda ? "cuda" : "cpu";
}

DeviceInfo Device::info() const {
    if (is_cuda()) return cuda_->device_info(index_);
    return {.name = platform::processor_name(),
            .multiprocessors = static_cast<int>(std::thread::hardware_concurrency()),
            .memory = platform::total_host_memory()};
}

std::size_t Device::free_memory() const {
    if (!is_cuda()) return platform::free_host_memory();
    const DeviceScope scope(*this);
    return cuda_->free_memory();
}

DeviceScope::DeviceScope(Device device) {
    if (!device.is_cuda()) return;
    const int current = device.cuda().current_device();
    if (current == device.index()) return;
    device.cuda().set_device(device.index());
    previous_ = Device(device.cuda(), current);
}

DeviceScope::~DeviceScope() {
    if (previous_.is_cuda()) previous_.cuda().restore_device(previous_.index());
}

}  // namespace warpglass
