#include "engine/start_cost.hpp"

#include <fmt/ranges.h>

#include "core/bytes_text.hpp"

namespace warpglass {

StartCost start_cost(const SceneSetup& setup, Device device) {
    return setup.info->start_cost(setup.settings, setup.document.get(), device);
}

std::string describe_large_start(const SceneSetup& setup, Device device) {
    constexpr double long_seconds = 10;
    constexpr std::size_t large_bytes = std::size_t{1} << 30;
    const StartCost cost = start_cost(setup, device);
    const std::size_t free = device.free_memory();
    std::vector<std::string> parts;
    if (cost.seconds >= long_seconds) {
        parts.push_back(cost.seconds < 100 ? fmt::format("{:.0f} s", cost.seconds)
                                           : fmt::format("{:.0f} min", cost.seconds / 60));
    }
    if (cost.bytes >= std::min(large_bytes, free / 2)) {
        parts.push_back(fmt::format("{} of {} memory ({} is free)", bytes_text(cost.bytes),
                                    device.is_cuda() ? "GPU" : "host", bytes_text(free)));
    }
    return parts.empty() ? "" : fmt::format("about {}", fmt::join(parts, " and "));
}

}  // namespace warpglass
