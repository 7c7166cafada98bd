#include "platform/host.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <string_view>

#include "core/bytes_text.hpp"
#include "platform/control_groups.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass::platform {
namespace {

// The value of a "key: value" line in a file under /proc.
std::string proc_field(const char* path, std::string_view key) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (!line.starts_with(key)) continue;
        const std::size_t value = line.find_first_not_of(" \t:", key.size());
        if (value != std::string::npos) return line.substr(value);
    }
    return {};
}

// What a limit of `ulimit` leaves. `used_key` names the line of /proc/self/status that counts against it.
std::size_t memory_left_under(decltype(RLIMIT_AS) resource, std::string_view used_key) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return ControlGroups::unlimited;
    const std::size_t used = 1024 * std::strtoull(proc_field("/proc/self/status", used_key).c_str(), nullptr, 10);
    return limit.rlim_cur - std::min<std::size_t>(limit.rlim_cur, used);
}

}  // namespace

std::string processor_name() {
    const std::string model = proc_field("/proc/cpuinfo", "model name");
    return model.empty() ? "CPU" : model;
}

std::size_t total_host_memory() {
    const std::string kibibytes = proc_field("/proc/meminfo", "MemTotal");
    return kibibytes.empty() ? ControlGroups::unlimited : std::stoull(kibibytes) * 1024;
}

std::size_t free_host_memory() {
    return std::min(
        {available_memory(), memory_left_under(RLIMIT_AS, "VmSize"), memory_left_under(RLIMIT_DATA, "VmData")});
}

void require_host_memory(std::size_t bytes) {
    // Reading the limits takes longer than filling this much does.
    constexpr std::size_t unchecked_bytes = std::size_t{1} << 20;
    if (bytes <= unchecked_bytes) return;
    if (const std::size_t free = free_host_memory(); bytes > free) {
        throw OutOfMemory("not enough host memory: " + bytes_text(bytes) + " more is needed and " + bytes_text(free) +
                          " is free");
    }
}

}  // namespace warpglass::platform
