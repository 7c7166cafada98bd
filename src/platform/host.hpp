// The machine's processor and memory.
#pragma once

#include <cstddef>
#include <string>

namespace warpglass::platform {

std::string processor_name();
std::size_t total_host_memory();
// Within the limits of the process's control groups, and of `ulimit`.
std::size_t free_host_memory();
// Throws OutOfMemory, naming both amounts, unless this much is free. Up to 1 MiB always passes.
void require_host_memory(std::size_t bytes);

}  // namespace warpglass::platform
