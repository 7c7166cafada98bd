#include "platform/host.hpp"

#include <algorithm>
#include <fstream>
#include <limits>

#include "core/bytes_text.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass::platform {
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

std::string processor_name() {
    const std::string model = proc_field("/proc/cpuinfo", "model name");
    return model.empty() ? "CPU" : model;
}

std::size_t total_host_memory() {
    return host_memory("MemTotal");
}

std::size_t free_host_memory() {
    return std::min(host_memory("MemAvailable"), memory_left_in_cgroup());
}

void require_host_memory(std::size_t bytes) {
    if (const std::size_t free = free_host_memory(); bytes > free) {
        throw OutOfMemory("not enough host memory: " + bytes_text(bytes) + " more is needed and " + bytes_text(free) +
                          " is free");
    }
}

}  // namespace warpglass::platform
