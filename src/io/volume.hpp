// Volumes as plain data, and their limits.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/array_facts.hpp"
#include "core/array_view.hpp"
#include "core/progress.hpp"
#include "io/numbers.hpp"

namespace warpglass::io {

using VolumeSize = std::array<std::int64_t, 3>;

struct Volume {
    static constexpr std::int64_t longest_side = 4096;
    static constexpr std::int64_t max_voxels = 1 << 30;
    static constexpr double max_stretch = 1e4;  // of one spacing over another

    // Along x, y and z.
    struct Dimensions {
        VolumeSize size{1, 1, 1};
        std::array<double, 3> spacing{1, 1, 1};
    };
};

// Throws InputError for a size or spacing past the limits, and gives the number of voxels.
std::size_t checked_voxels(const Volume::Dimensions& shape);

// They have length 1, and span a right-handed box that is not nearly flat.
bool are_near_axes(const ArrayFacts::Directions& directions);

// A C, NRRD or NumPy name in lower case, such as "short", "uint16" or ">u2". It is little-endian unless it says not.
std::optional<NumberFormat> number_format_named(std::string_view name);

}  // namespace warpglass::io
