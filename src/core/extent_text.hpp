// What the text of `extent` may be. A program and its viewer check it alike.
#pragma once

#include <cmath>

#include "core/text.hpp"

namespace warpglass {

// Pairs of ends that doubles can still tell far apart.
inline bool is_extent(std::string_view text, std::size_t axes, bool must_rise) {
    const std::vector<double> ends = parse_number_list(text).value_or(std::vector<double>());
    for (std::size_t first = 0; first + 1 < ends.size(); first += 2) {
        const double side = ends[first + 1] - ends[first], size = std::abs(ends[first]) + std::abs(ends[first + 1]);
        if (!((must_rise ? side : std::abs(side)) > std::max(1e-12 * size, 1e-200) && size < 1e200)) return false;
    }
    return ends.size() == 2 * axes;
}

inline bool is_plane_extent(std::string_view text) {
    return is_extent(text, 2, false);
}

inline bool is_volume_extent(std::string_view text) {
    return is_extent(text, 3, true);
}

inline constexpr std::string_view plane_extent_form = "LEFT,RIGHT,BOTTOM,TOP with ends that differ";
inline constexpr std::string_view volume_extent_form = "X0,X1,Y0,Y1,Z0,Z1 with the lesser of each pair first";

}  // namespace warpglass
