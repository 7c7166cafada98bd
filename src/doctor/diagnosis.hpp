// What works on this machine, why not, and what to do: `warpglass doctor` and Help > Doctor.
#pragma once

#include <vector>

#include "compute/cuda_api.hpp"
#include "gl/context.hpp"
#include "warpglass/interop/interop.hpp"

namespace warpglass {

struct Surroundings {
    bool has_display = false;
    bool wsl = false;
    bool remote = false;  // SSH, VNC, xrdp or VirtualGL
    bool container = false;
    bool laptop = false;
    bool nvidia_egl_vendor_file = false;
    std::optional<std::string> visible_devices{};  // CUDA_VISIBLE_DEVICES

    static Surroundings of_this_process();
};

struct Diagnosis {
    Surroundings surroundings{};

    std::optional<gl::ContextInfo> gl{};
    bool gl_is_a_window = false;  // otherwise EGL, as in render and bench
    std::string gl_problem{};

    bool built_with_cuda = false;
    CudaVersions versions{};
    std::vector<DeviceInfo> devices{};
    std::string cuda_problem{};
    std::optional<int> compute_device{};
    std::optional<int> gl_device{};

    std::array<ModeStatus, all_modes.size()> modes{};
    std::array<std::string, all_modes.size()> paths{};

    // What `warpglass serve` would use. Only the doctor's command looks.
    struct Serving {
        std::optional<gl::ContextInfo> gl{};
        std::string nvjpeg_problem{};
    };
    std::optional<Serving> serving{};
};

// Examines the Interop and its context. With none, examines what it can without OpenGL.
Diagnosis diagnose(Interop* interop, CudaApi* cuda, std::optional<int> device = std::nullopt);

struct Remedy {
    std::string problem;
    std::string fix;
};

// For what keeps this machine from its fastest modes. Empty if nothing does.
std::vector<Remedy> remedies(const Diagnosis& diagnosis);
// For what can surprise even where everything works.
std::vector<Remedy> notes(const Diagnosis& diagnosis);

std::string to_text(const Diagnosis& diagnosis);

}  // namespace warpglass
