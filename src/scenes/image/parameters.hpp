#pragma once

#include <vector>

#include "kernels/values/scalars.hpp"
#include "state/settings.hpp"

namespace warpglass::image {

namespace keys {
inline constexpr Key<std::string> source{"source"};
inline constexpr Key<int> width{"width"};
inline constexpr Key<double> noise{"noise"};
inline constexpr Key<std::string> mask{"mask"};
}  // namespace keys

// What is known of an image's finite values. These are the built-in picture's.
struct Tones {
    Interval full{0, 255};     // the format's range, or else the data's
    Interval data{0, 255};     // from the least value to the greatest
    Interval trimmed{0, 255};  // the same without a hundredth of the values at each end
    float opaque = 255;
    bool is_linear = false;
    bool has_format_range = true;

    // Light itself has highlights far above the rest.
    Interval usual() const { return is_linear ? Interval{0, trimmed.high > 0 ? trimmed.high : full.high} : full; }
};

std::vector<Parameter> parameters();
// With ranges and defaults in a file's units. The defaults are those that the first saved states rely on.
std::vector<Parameter> file_parameters(const Tones& tones);

}  // namespace warpglass::image
