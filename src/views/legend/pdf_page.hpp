#pragma once

#include <span>
#include <string>

#include "views/legend/overlay.hpp"

namespace warpglass {

// One page: a picture, top row first, and over it the shapes and the text of an overlay that was begun for vectors.
// Throws Error, also if cairo cannot be loaded.
std::string encode_pdf(Size size, std::span<const uchar4> pixels, const Overlay& overlay, double pixels_per_inch);

}  // namespace warpglass
