#include <warpglass/warpglass.hpp>

#if defined(GL_VERSION_1_0) || defined(GL_TRUE)
#error "the library's headers must not bring in OpenGL's"
#endif

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <cstdio>

int main() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    eglInitialize(display, nullptr, nullptr);
    eglBindAPI(EGL_OPENGL_API);
    eglMakeCurrent(display, nullptr, nullptr, eglCreateContext(display, nullptr, nullptr, nullptr));

    warpglass::Interop interop;
    const warpglass::Stream stream(interop.device());
    warpglass::Buffer<int> numbers(interop, 1);
    const int sent = 1729;
    stream.copy(interop.map(stream.handle(), numbers)[numbers].data(), &sent, sizeof sent);
    std::printf("OpenGL holds %d\n", numbers.read().front());
}
