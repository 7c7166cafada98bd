#pragma once

#include <optional>
#include <vector>

#include "kernels/image/display.hpp"
#include "state/settings.hpp"

namespace warpglass::image {

// What is known of an image's values. These are the built-in picture's.
struct Tones {
    Window full{0, 255};     // the format's range, or else the data's
    Window data{0, 255};     // from the least value to the greatest
    Window trimmed{0, 255};  // the same without a hundredth of the values at each end
    float opaque = 255;
    bool is_linear = false;
    bool has_format_range = true;

    // Light itself has highlights far above the rest.
    Window usual() const { return is_linear ? Window{0, trimmed.high > 0 ? trimmed.high : full.high} : full; }
};

// What the text of `divider` says: a share of the picture's width, or nothing for a sweep. Throws InputError.
std::optional<double> divider_place(const std::string& text);

std::vector<Parameter> parameters();
// With ranges and defaults in a file's units.
std::vector<Parameter> file_parameters(const Tones& tones);

}  // namespace warpglass::image
