#pragma once

#include "kernels/image/pixels.hpp"
#include "kernels/values/value_scale.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass::field {

// Undoes a rebase of the colours in these rows. `to` holds four doubles for each pixel, with no padding.
void widen_rows(const Stream& stream, const image::Pixels& from, image::Rows rows, const Rebase& rebase, double* to);

}  // namespace warpglass::field
