#pragma once

namespace warpglass {

// How often this thread's code has asked the C or C++ library for memory. A driver's own requests do not count.
long host_allocations();
// The same for memory, registrations and other objects of OpenGL and of the real CUDA runtime.
long driver_allocations();

}  // namespace warpglass
