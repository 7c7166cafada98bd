// The orientation that cameras note in JPEG, PNG and TIFF files.
#pragma once

#include "core/array_view.hpp"
#include "io/raster.hpp"

namespace warpglass::io {

// From 1 to 8, or 0 if the block gives none.
int exif_orientation(std::string_view block);

// The array ends in rows, columns and perhaps channels. Any other number than 2 to 8 leaves it as it is.
void turn_upright(HostArray& array, bool has_channels, int orientation);
void turn_upright(Raster& raster, int orientation);

}  // namespace warpglass::io
