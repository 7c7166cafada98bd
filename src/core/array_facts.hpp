#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "core/interval.hpp"

namespace warpglass {

// What a source knows of an array besides its elements.
struct ArrayFacts {
    enum class Axes : std::int32_t {
        by_shape,
        grid,     // The last two are rows and columns.
        picture,  // The last three are rows, columns, and grey or RGB with any alpha.
    };

    using Directions = std::array<std::array<double, 3>, 3>;

    Axes axes = Axes::by_shape;
    std::array<double, 3> origin{};   // the middle of the first sample, as x, y and z
    std::array<double, 3> spacing{};  // all zeros if the source gives none
    bool is_anatomical = false;       // x runs to the patient's left, y to the back and z to the head.

    // Without these, a layer follows the values.
    std::optional<Interval> usual_range{};  // that the values are meant to be seen in
    std::optional<double> bulk_low{};       // Nearly all values lie above it, so filters sum around it.
    std::optional<float> opaque{};          // the alpha that hides what is behind

    // Of an oblique volume's x, y and z, each of length 1. They turn its box about the middle.
    std::optional<Directions> directions{};
};

}  // namespace warpglass
