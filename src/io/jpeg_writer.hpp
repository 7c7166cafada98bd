#pragma once

#include <string>

#include "io/raster.hpp"

namespace warpglass::io {

struct JpegQuality {
    int percent = 85;
    bool halves_colour = true;  // 4:2:0, which blurs coloured text; otherwise 4:4:4
};

// The raster is RGB bytes.
std::string encode_jpeg(const Raster& raster, JpegQuality quality);

}  // namespace warpglass::io
