// The linker's --wrap sends the program's calls of these functions here. tests/CMakeLists.txt reads their names below.
#include "interop/allocations.hpp"

namespace warpglass {
namespace {

thread_local long on_host = 0, in_drivers = 0;

}  // namespace

long host_allocations() {
    return on_host;
}

long driver_allocations() {
    return in_drivers;
}

// Each takes at most four whole numbers or pointers, so one signature hands on the registers of them all.
// NOLINTBEGIN(bugprone-reserved-identifier)
#define COUNT(name, counter)                                        \
    extern "C" long __real_##name(long, long, long, long);          \
    extern "C" long __wrap_##name(long a, long b, long c, long d) { \
        ++(counter);                                                \
        return __real_##name(a, b, c, d);                           \
    }

COUNT(aligned_alloc, on_host)
COUNT(_Znwm, on_host)
COUNT(glCreateBuffers, in_drivers)
COUNT(glCreateTextures, in_drivers)
COUNT(glCreateFramebuffers, in_drivers)
#if WARPGLASS_HAS_CUDA
COUNT(cudaMalloc, in_drivers)
COUNT(cudaHostAlloc, in_drivers)
COUNT(cudaHostRegister, in_drivers)
COUNT(cudaGraphicsGLRegisterBuffer, in_drivers)
COUNT(cudaGraphicsGLRegisterImage, in_drivers)
COUNT(cudaStreamCreateWithFlags, in_drivers)
COUNT(cudaEventCreate, in_drivers)
#endif
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace warpglass
