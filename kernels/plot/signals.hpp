// The built-in curves.
#pragma once

#include "core/vec3.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::plot {

// Three sums of octaves, from smooth to rough, between about -2 and 2. One turn of the phase brings them back.
void fill_signals(const Stream& stream, Array<Vec3>& samples, std::uint64_t seed, float phase);

}  // namespace warpglass::plot
