#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace warpglass {

// The way from a kernel to OpenGL. docs/modes.md compares them.
enum class Mode { copy, zero_copy, ring, interop, p2p, surface };

inline constexpr std::array all_modes{Mode::copy, Mode::zero_copy, Mode::ring, Mode::interop, Mode::p2p, Mode::surface};
// On most machines.
inline constexpr std::array modes_fastest_first{Mode::surface, Mode::interop,   Mode::p2p,
                                                Mode::ring,    Mode::zero_copy, Mode::copy};

std::string_view name_of(Mode mode);
std::optional<Mode> mode_named(std::string_view name);

struct ModeStatus {
    bool available = false;
    std::string reason;  // why not
};

// What a kernel does with a mapped resource.
enum class Access {
    write,  // it overwrites everything, and reads nothing
    read,
    read_write,
};

}  // namespace warpglass
