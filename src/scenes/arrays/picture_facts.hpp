#pragma once

#include "state/parameter.hpp"
#include "store/store.hpp"
#include "warpglass/compute/device.hpp"

namespace warpglass {

// What a file says of its levels.
struct PictureFormat {
    float white = 0;           // the top of the format's range, or 0 if it has none
    bool is_linear = false;    // The values are light itself, with no gamma.
    bool is_measured = false;  // Even bytes are not the greys of a picture.
};

// Finds the facts of a host array that opens as a field, and the settings that suit it. A picture keeps its own look.
// Measurements get a colour map and a range that follows them, with sharp pixels. Returns any advice for the user.
std::string describe_picture(StoredArray& stored, PictureFormat format, Backend backend);

}  // namespace warpglass
