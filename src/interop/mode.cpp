#include "warpglass/interop/mode.hpp"

namespace warpglass {

std::string_view name_of(Mode mode) {
    constexpr std::array<std::string_view, all_modes.size()> names{"copy",    "zero-copy", "ring",
                                                                   "interop", "p2p",       "surface"};
    return names.at(static_cast<std::size_t>(mode));
}

std::optional<Mode> mode_named(std::string_view name) {
    for (const Mode mode : all_modes) {
        if (name_of(mode) == name) return mode;
    }
    return std::nullopt;
}

}  // namespace warpglass
