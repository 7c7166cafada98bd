// All that other code needs to know of a buffer mode. A new mode has a file in paths/, a value in Mode and all_modes,
// and a row in the table in mode_traits.cpp.
#pragma once

#include <cstdint>
#include <memory>

#include "warpglass/interop/mode.hpp"

namespace warpglass {

namespace detail {

class Path;
class Route;
class Storage;

using PathMaker = std::unique_ptr<Path>(Route& route, Storage& storage);

}  // namespace detail

struct ModeTraits {
    // How a kernel's output gets into OpenGL's memory.
    enum class Transfer {
        host,         // through host memory, so the bus bounds it
        device_copy,  // by a copy into a GL object that CUDA has mapped
        direct,       // the kernel writes a GL object that CUDA has mapped
    };

    Mode mode;
    std::string_view name;
    std::string_view summary;
    detail::PathMaker* make_path;
    Transfer transfer;
    bool needs_cuda;
    int speed_rank;        // 1 is the fastest on most machines
    std::uint32_t colour;  // 0xRRGGBB, wherever the mode is shown

    bool goes_through_host() const { return transfer == Transfer::host; }
    bool maps() const { return transfer != Transfer::host; }
    bool kernel_writes_gl_memory() const { return transfer == Transfer::direct; }
};

const ModeTraits& traits_of(Mode mode);

// The order in which modes are tried.
extern const std::array<Mode, all_modes.size()> modes_fastest_first;

}  // namespace warpglass
