// What OpenGL says about a caller's own object. Both throw UsageError, naming what stands in the way of sharing it.
#pragma once

#include "warpglass/interop/resource.hpp"

namespace warpglass::detail {

Shape shape_of_buffer(unsigned buffer, std::size_t element_bytes);
Shape shape_of_texture(unsigned texture, PixelFormat format);

}  // namespace warpglass::detail
