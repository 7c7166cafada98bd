#include "device.hpp"

#include <algorithm>
#include <fstream>
#include <limits>
#include <thread>

#include "cuda_api.hpp"
#include "error.hpp"

namespace warpglass {
namespace {

// The value of a "key: value" line in a file under /proc.
std::string proc_field(const char* path, std::string_view key) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        const std::size_t value = line.find(": ");
        if (line.starts_with(key) && value != std::string::npos) return line.substr(value + 2);
    }
    return {};
}

std::size_t host_memory(std::string_view key) {
    const std::string kibibytes = proc_field("/proc/meminfo", key);
    return kibibytes.empty() ? std::numeric_limits<std::size_t>::max() : std::stoull(kibibytes) * 1024;
}

// What a container's limit leaves. Only anonymous memory counts as used, since the page cache gives way.
std::size_t memory_left_in_cgroup() {
    std::size_t limit = 0;
    if (!(std::ifstream("/sys/fs/cgroup/memory.max") >> limit)) return std::numeric_limits<std::size_t>::max();
    std::string first_key;
    std::size_t anonymous = 0;
    std::ifstream("/sys/fs/cgroup/memory.stat") >> first_key >> anonymous;
    return limit - std::min(limit, anonymous);
}

}  // namespace

std::string_view name_of(Backend backend) {
    return backend == Backend::cuda ? "cuda" : "cpu";
}

DeviceInfo Device::info() const {
    if (is_cuda()) return cuda_->device_info(index_);
    const std::string model = proc_field("/proc/cpuinfo", "model name");
    return {.name = model.empty() ? "CPU" : model,
            .multiprocessors = static_cast<int>(std::thread::hardware_concurrency()),
            .memory = host_memory("MemTotal")};
}

std::size_t Device::free_memory() const {
    if (!is_cuda()) return std::min(host_memory("MemAvailable"), memory_left_in_cgroup());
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
