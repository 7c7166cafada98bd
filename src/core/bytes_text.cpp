#include "core/bytes_text.hpp"

#include <array>
#include <cstdio>

namespace warpglass {

std::string bytes_text(std::size_t bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
    auto amount = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < units.size(); ++unit) amount /= 1024;
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%.*f %s", unit == 0 ? 0 : 1, amount, units[unit]);
    return text.data();
}

}  // namespace warpglass
