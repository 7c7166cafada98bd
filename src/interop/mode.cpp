#include "warpglass/interop/mode.hpp"

#include "interop/mode_traits.hpp"

namespace warpglass {

std::string_view name_of(Mode mode) {
    return traits_of(mode).name;
}

std::optional<Mode> mode_named(std::string_view name) {
    for (const Mode mode : all_modes) {
        if (name_of(mode) == name) return mode;
    }
    return std::nullopt;
}

}  // namespace warpglass
