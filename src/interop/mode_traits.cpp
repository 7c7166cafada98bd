#include "interop/mode_traits.hpp"

#include <algorithm>

namespace warpglass {

namespace detail {
PathMaker make_copy_path, make_zero_copy_path, make_ring_path, make_interop_path, make_p2p_path, make_surface_path;
}  // namespace detail

namespace {

constexpr std::array<ModeTraits, all_modes.size()> mode_table{{
    {.mode = Mode::copy,
     .name = "copy",
     .summary = "device memory -> pageable host memory -> GL upload",
     .make_path = detail::make_copy_path,
     .transfer = ModeTraits::Transfer::host,
     .needs_cuda = false,
     .speed_rank = 6,
     .colour = 0xf2777a},
    {.mode = Mode::zero_copy,
     .name = "zero-copy",
     .summary = "the kernel writes mapped pinned host memory -> GL upload",
     .make_path = detail::make_zero_copy_path,
     .transfer = ModeTraits::Transfer::host,
     .needs_cuda = true,
     .speed_rank = 5,
     .colour = 0xf5a65b},
    {.mode = Mode::ring,
     .name = "ring",
     .summary = "device memory -> DMA into a fenced ring of persistently mapped GL memory",
     .make_path = detail::make_ring_path,
     .transfer = ModeTraits::Transfer::host,
     .needs_cuda = false,
     .speed_rank = 4,
     .colour = 0xe6d25e},
    {.mode = Mode::interop,
     .name = "interop",
     .summary = "the kernel writes the mapped VBO or PBO",
     .make_path = detail::make_interop_path,
     .transfer = ModeTraits::Transfer::direct,
     .needs_cuda = true,
     .speed_rank = 2,
     .colour = 0x45d6b5},
    {.mode = Mode::p2p,
     .name = "p2p",
     .summary = "device memory -> peer copy into the mapped buffer on the display GPU",
     .make_path = detail::make_p2p_path,
     .transfer = ModeTraits::Transfer::device_copy,
     .needs_cuda = true,
     .speed_rank = 3,
     .colour = 0xb99af5},
    {.mode = Mode::surface,
     .name = "surface",
     .summary = "the kernel writes the mapped GL texture; vertex data goes by interop",
     .make_path = detail::make_surface_path,
     .transfer = ModeTraits::Transfer::direct,
     .needs_cuda = true,
     .speed_rank = 1,
     .colour = 0x5cb3ff},
}};
static_assert(std::ranges::equal(mode_table, all_modes, {}, &ModeTraits::mode), "the rows must follow all_modes");

constexpr std::array<Mode, all_modes.size()> sorted_by_speed() {
    std::array modes = all_modes;
    std::ranges::sort(modes, {}, [](Mode mode) { return mode_table.at(static_cast<std::size_t>(mode)).speed_rank; });
    return modes;
}

}  // namespace

const ModeTraits& traits_of(Mode mode) {
    return mode_table.at(static_cast<std::size_t>(mode));
}

constinit const std::array<Mode, all_modes.size()> modes_fastest_first = sorted_by_speed();

}  // namespace warpglass
