#include "present/headless_context.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "present/gl_loader.hpp"
#include "warpglass/compute/error.hpp"
#include "warpglass/interop/interop.hpp"

namespace warpglass {
namespace {

constexpr int no_cuda = -1;

template <class Function>
Function extension(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddress(name));
}

// Lower is better. EGL and CUDA number devices independently, so EGL is asked for the CUDA number.
int rank(EGLDeviceEXT device, int cuda_device) {
    const char* text = extension<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT")(device, EGL_EXTENSIONS);
    const std::string_view extensions = text == nullptr ? "" : text;
    if (extensions.find("EGL_NV_device_cuda") == std::string_view::npos) {
        return extensions.find("EGL_MESA_device_software") == std::string_view::npos ? 2 : 3;
    }
    if (cuda_device == no_cuda) return 1;
    EGLAttrib number = -1;
    extension<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT")(device, EGL_CUDA_DEVICE_NV, &number);
    return number == cuda_device ? 0 : 1;
}

std::vector<EGLDeviceEXT> devices_best_first(int cuda_device) {
    std::vector<EGLDeviceEXT> devices(64);
    EGLint count = 0;
    const auto query = extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
    if (query == nullptr || query(static_cast<EGLint>(devices.size()), devices.data(), &count) == EGL_FALSE) count = 0;
    devices.resize(count);
    std::ranges::stable_sort(devices, {}, [&](EGLDeviceEXT device) { return rank(device, cuda_device); });
    return devices;
}

}  // namespace

HeadlessContext::HeadlessContext(std::optional<int> cuda_device) {
    const std::vector<EGLDeviceEXT> devices = devices_best_first(cuda_device.value_or(0));
    for (EGLDeviceEXT device : devices) {
        if (!open(device)) continue;
        load_opengl();
        return;
    }
    throw Error(std::string(devices.empty() ? "EGL finds no device" : "no EGL device offers OpenGL 4.5") +
                "; `warpglass doctor` says what to do");
}

HeadlessContext::HeadlessContext(const InteropOptions& options)
    : HeadlessContext(options.backend == Backend::cpu ? no_cuda : options.device.value_or(0)) {}

bool HeadlessContext::open(void* device) {
    constexpr std::array<EGLint, 7> core_4_5{
        EGL_CONTEXT_MAJOR_VERSION,           4,       EGL_CONTEXT_MINOR_VERSION, 5, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (eglInitialize(display_, nullptr, nullptr) == EGL_FALSE) return false;
    eglBindAPI(EGL_OPENGL_API);
    context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core_4_5.data());
    if (context_ != nullptr && eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE)
        return true;
    eglTerminate(display_);
    return false;
}

// The display stays initialised: it belongs to the process, and another context may be using it.
HeadlessContext::~HeadlessContext() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
}

}  // namespace warpglass
