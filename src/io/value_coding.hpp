// How a file's stored numbers stand for its values.
#pragma once

#include <algorithm>

#include "core/array_view.hpp"
#include "core/progress.hpp"

namespace warpglass::io {

struct ValueCoding {
    struct Scale {
        double factor = 1, offset = 0;

        bool operator==(const Scale&) const = default;
    };

    // One for each band. They take turns, each for `run` elements.
    std::vector<Scale> scales{Scale{}};
    std::size_t run = 1;
    // These are stored numbers.
    std::vector<double> missing{};
    double valid_min = -INFINITY, valid_max = INFINITY;
    // A colour is missing only if all of its channels are.
    std::size_t channels = 1;
    // A zero for each pixel of a band that is missing; optional.
    std::span<const std::byte> mask{};
    // The file states no mark, so an array in which none occurs keeps its type.
    bool are_marks_implied = false;

    bool is_scaled() const { return std::ranges::count(scales, Scale{}) < std::ssize(scales); }
};

// Scales the numbers into floats or doubles, with a gap for each that is missing or not valid.
// Throws InputError for complex numbers.
HostArray decoded(HostArray array, ValueCoding coding, Progress& progress);

}  // namespace warpglass::io
