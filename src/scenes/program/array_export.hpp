#pragma once

#include "core/array_view.hpp"
#include "core/progress.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass::program {

// The contents of a .npy file. The array lies on the stream's device. NumPy has no bfloat16, so that becomes float32,
// which holds each value exactly.
std::string to_npy(const ArrayView& array, std::string_view comment, const Stream& stream, Progress& progress);

}  // namespace warpglass::program
