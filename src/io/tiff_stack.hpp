// What the description of a TIFF file's first page says of its stack, as ImageJ, OME and tifffile write it.
#pragma once

#include "io/grid.hpp"

namespace warpglass::io {

struct TiffStack {
    // With no word in the description, the pages are the slices of a volume.
    TiffStack(std::string_view description, std::int64_t pages);

    std::int64_t count() const;

    std::vector<GridAxis> axes;  // the fastest first
    std::array<double, 2> pixel_size{NAN, NAN};
    bool is_imagej = false;
    bool is_guess = false;
};

}  // namespace warpglass::io
