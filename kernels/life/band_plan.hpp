// How the kernel of bands.cuh divides a universe among its threads. NVRTC compiles this file too.
#pragma once

#include "kernels/life/layout.hpp"

namespace warpglass::life {

inline constexpr int lane_words = group_words;
inline constexpr int warp_lanes = 32;
inline constexpr int storing_lanes = warp_lanes - 2;
inline constexpr int block_warps = 4;
inline constexpr int block_threads = block_warps * warp_lanes;

// The bands are laid side by side, margins included, and dealt out to lanes, so that warps are full at any width.
struct Bands {
    static constexpr int block_slots = block_warps * storing_lanes;

    // As many bands as the device runs at once, since each repeats 2 `depth` rows of its neighbours.
    WARPGLASS_HD Bands(const Layout& layout, int depth, int resident_blocks) : lanes(layout.pitch() / lane_words) {
        const int resident_bands = resident_blocks * block_slots / lanes;
        rows = resident_bands > 0 ? divide_up(layout.height, resident_bands) : layout.height;
        if (rows < 2 * depth) rows = 2 * depth;
        count = divide_up(layout.height, rows);
    }

    WARPGLASS_HD int blocks() const { return divide_up(count * lanes, block_slots); }

    int count, rows, lanes;
};

}  // namespace warpglass::life
