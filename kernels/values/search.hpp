#pragma once

#include <optional>

#include "kernels/values/scalars.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass {

// The indices of the first element that is NaN or infinite, with the last axis fastest. It waits for the stream.
std::optional<ArrayShape> first_not_finite(const Stream& stream, const Scalars& values);

}  // namespace warpglass
