// From what was found to what the user can do about it. docs/troubleshooting.md lists the same cases.
#include <fmt/format.h>

#include <algorithm>

#include "doctor/diagnosis.hpp"

namespace warpglass {
namespace {

constexpr const char* offload_settings = "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia";

bool mentions(const std::string& text, std::initializer_list<const char*> words) {
    return std::ranges::any_of(words, [&](const char* word) { return text.find(word) != std::string::npos; });
}

Remedy for_missing_cuda(const Diagnosis& diagnosis) {
    const std::string problem = "Kernels run on the CPU: " + diagnosis.cuda_problem + ".";
    const Surroundings& around = diagnosis.surroundings;
    if (!diagnosis.built_with_cuda) {
        return {problem,
                "If there is an NVIDIA GPU, install the CUDA Toolkit (12 or later) and run scripts/run again."};
    }
    if (diagnosis.versions.driver == 0) {
        return {problem, around.container ? "Start the container with --gpus all."
                         : around.wsl
                             ? "Install the NVIDIA driver in Windows, not inside WSL."
                             : "If there is an NVIDIA GPU, install your distribution's NVIDIA driver and restart."};
    }
    if (diagnosis.versions.driver / 1000 < diagnosis.versions.runtime / 1000) {
        return {problem, "Update the NVIDIA driver (CUDA 13 needs 580 or later), or build with an older CUDA Toolkit."};
    }
    if (diagnosis.devices.empty()) {
        return {problem, around.visible_devices
                             ? fmt::format("CUDA_VISIBLE_DEVICES is '{}': unset it.", *around.visible_devices)
                             : "Check that nvidia-smi lists the GPU. After a driver update, restart."};
    }
    if (mentions(diagnosis.cuda_problem, {"architecture"})) {
        return {problem, "Build with -DCMAKE_CUDA_ARCHITECTURES=native. Cards before sm_75 need a 12.x toolkit."};
    }
    return {problem, "Check with nvidia-smi that the GPU is healthy and has free memory, then start Warpglass again."};
}

Remedy for_missing_egl_device() {
    return {"EGL does not see the NVIDIA GPU, so OpenGL cannot run on it without a window.",
            "In a container, set NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics. Everywhere, the EGL vendor file "
            "/usr/share/glvnd/egl_vendor.d/10_nvidia.json must exist, or __EGL_VENDOR_LIBRARY_FILENAMES must name it. "
            "A MIG instance has no OpenGL, so no setting helps there."};
}

Remedy for_missing_interop(const Diagnosis& diagnosis, const gl::ContextInfo& gl) {
    const Surroundings& around = diagnosis.surroundings;
    const std::string elsewhere =
        fmt::format("OpenGL runs on {}, not on the CUDA device, so frames go through the host.", gl.renderer);
    if (around.wsl) {
        return {"WSL2 has no CUDA-OpenGL interop.",
                "No setting helps. The ring mode is the fastest here; for interop, use Linux itself."};
    }
    if (diagnosis.gl_device && diagnosis.gl_device != diagnosis.compute_device) {
        return {elsewhere,
                fmt::format("Use --mode p2p, or compute on the display GPU with --device {}.", *diagnosis.gl_device)};
    }
    const bool nvidia = mentions(gl.vendor, {"NVIDIA"});
    if (nvidia && around.visible_devices) {
        return {elsewhere,
                fmt::format("CUDA_VISIBLE_DEVICES is '{}', which may hide the display GPU: unset it and use --device.",
                            *around.visible_devices)};
    }
    if (!nvidia && !diagnosis.gl_is_a_window) return for_missing_egl_device();
    if (around.remote || mentions(gl.renderer, {"llvmpipe", "softpipe", "SVGA", "virgl"})) {
        return {elsewhere,
                "That is usual over SSH, VNC and VirtualGL, and with software rendering. The ring mode works here; "
                "for interop, use the machine's own display, or `warpglass serve`, which needs none."};
    }
    if (nvidia) {
        return {"The driver refuses interop: " + diagnosis.modes[static_cast<std::size_t>(Mode::interop)].reason,
                "After a driver update, restart. Until then the ring mode works without interop."};
    }
    // Only a hint: setting these unasked has frozen some machines.
    const std::string offload = fmt::format("start it as: {} warpglass", offload_settings);
    return {elsewhere, around.laptop
                           ? "On a laptop with two GPUs, " + offload
                           : "Plug the monitor's cable into the NVIDIA card, not the motherboard. Or " + offload};
}

}  // namespace

std::vector<Remedy> remedies(const Diagnosis& diagnosis) {
    std::vector<Remedy> found;
    const Surroundings& around = diagnosis.surroundings;
    if (!diagnosis.cuda_problem.empty()) found.push_back(for_missing_cuda(diagnosis));
    if (!diagnosis.gl) {
        found.push_back(
            {"There is no OpenGL 4.5, so nothing can be drawn.",
             "Install your GPU's OpenGL driver, or Mesa for software rendering (libegl-mesa0 and libgl1-mesa-dri)."});
        if (around.container || (!diagnosis.devices.empty() && !around.nvidia_egl_vendor_file))
            found.push_back(for_missing_egl_device());
    } else if (diagnosis.compute_device && !diagnosis.modes[static_cast<std::size_t>(Mode::interop)].available) {
        found.push_back(for_missing_interop(diagnosis, *diagnosis.gl));
    }
    return found;
}

std::vector<Remedy> notes(const Diagnosis& diagnosis) {
    std::vector<Remedy> found;
    if (!diagnosis.surroundings.has_display) {
        found.push_back(
            {"There is no display, so no window can open.",
             "`warpglass serve` shows the app in a browser. `warpglass render` and `bench` need no display either."});
    }
    if (const auto& serving = diagnosis.serving; serving && diagnosis.compute_device) {
        // With no window, this is among the remedies.
        if (diagnosis.gl_is_a_window && !(serving->gl && mentions(serving->gl->vendor, {"NVIDIA"})))
            found.push_back(for_missing_egl_device());
        if (!serving->nvjpeg_problem.empty()) {
            found.push_back({"There is no nvJPEG, so `warpglass serve` encodes on the CPU.",
                             "With the wheel, pip install 'warpglass[cuda12]'. It is also in the CUDA Toolkit."});
        }
    }
    found.push_back({"If every mode shows the same FPS, vsync or the compositor is holding frames back.",
                     "Read the stage times, or use the Benchmark menu, which measures off-screen."});
    if (std::ranges::any_of(diagnosis.devices, &DeviceInfo::has_watchdog)) {
        found.push_back({"A display watchdog ends any kernel that runs for about two seconds (CUDA error 702).",
                         "The scenes split their work into short launches; do the same in your own kernels."});
    }
    found.push_back(
        {"Using the library: CUDA error 219 means another thread; an old or torn frame means another stream; "
         "growing memory or a crash at exit means a resource that outlives its use or its context.",
         "Map on the GL context's thread and the kernel's stream, and keep no resource in a global."});
    return found;
}

}  // namespace warpglass
