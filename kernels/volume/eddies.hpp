#pragma once

#include "warpglass/compute/array.hpp"

namespace warpglass::volume {

// A cube of smooth, signed values with detail at several scales, like one part of a turbulent flow's velocity. It fills
// its box, and changes everywhere with the time.
Array<float> make_eddies(const Stream& stream, int side, float time);

}  // namespace warpglass::volume
