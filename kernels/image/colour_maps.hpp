#pragma once

#include "kernels/image/display.hpp"

namespace warpglass::image {

// Row n is ColourMap n. Along x the centres of the first and the last texel lie at 0 and 1.
Texture2D<float4> make_colour_maps(const Stream& stream);

// Label 0 is clear, and labels that are near in number are far apart in hue.
uchar4 label_colour(std::uint32_t label);

}  // namespace warpglass::image
