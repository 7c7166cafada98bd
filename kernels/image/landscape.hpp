#pragma once

#include "core/progress.hpp"
#include "kernels/image/pixels.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass::image {

// Mountains over a lake at sunset, from 0 to 255, with noise of the given standard deviation. Waits for the stream.
void paint_landscape(const Stream& stream, const Pixels& pixels, std::uint64_t seed, float noise,
                     Progress& progress = unwatched());

}  // namespace warpglass::image
