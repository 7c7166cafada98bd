#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace warpglass {

// The way from a kernel to OpenGL. docs/modes.md compares them.
enum class Mode { copy, zero_copy, ring, interop, p2p, surface };

// Every mode, in the order of its value.
inline constexpr std::array all_modes{Mode::copy, Mode::zero_copy, Mode::ring, Mode::interop, Mode::p2p, Mode::surface};

// The name that the command line and reports use, such as "zero-copy".
std::string_view name_of(Mode mode);
// The inverse of name_of; empty for any other text.
std::optional<Mode> mode_named(std::string_view name);

// Whether a mode works on this machine.
struct ModeStatus {
    bool available = false;
    std::string reason;  // why it is not available
};

// What a kernel does with a mapped resource.
enum class Access {
    write,  // it overwrites everything, and reads nothing
    read,
    read_write,
};

}  // namespace warpglass
