#include "doctor/diagnosis.hpp"

#include <fmt/format.h>
#include <glob.h>

#include <algorithm>
#include <cstdlib>

#include "core/bytes_text.hpp"
#include "warpglass/compute/memory.hpp"

namespace warpglass {
namespace {

bool any_is_set(std::initializer_list<const char*> names) {
    return std::ranges::any_of(names, [](const char* name) {
        const char* value = std::getenv(name);
        return value != nullptr && *value != '\0';
    });
}

bool any_file_matches(const char* pattern) {
    glob_t matches{};
    const bool found = glob(pattern, GLOB_BRACE, nullptr, &matches) == 0;
    globfree(&matches);
    return found;
}

void examine_cuda(Diagnosis& diagnosis, CudaApi& cuda) {
    diagnosis.versions = cuda.versions();
    try {
        const int count = cuda.device_count();
        for (int index = 0; index < count; ++index) diagnosis.devices.push_back(cuda.device_info(index));
        if (diagnosis.gl) diagnosis.gl_device = cuda.gl_device();
    } catch (const Error&) {
        // cuda_problem, or the reasons of the modes, say why.
    }
}

std::string section(const char* title, const std::vector<Remedy>& entries) {
    std::string text = entries.empty() ? "" : fmt::format("\n{}\n", title);
    for (const Remedy& entry : entries) text += fmt::format("  * {}\n    {}\n", entry.problem, entry.fix);
    return text;
}

}  // namespace

Surroundings Surroundings::of_this_process() {
    const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
    return {.has_display = any_is_set({"DISPLAY", "WAYLAND_DISPLAY"}),
            .wsl = any_is_set({"WSL_DISTRO_NAME"}) || any_file_matches("/dev/dxg"),
            .remote = any_is_set({"SSH_CONNECTION", "VNCDESKTOP", "XRDP_SESSION", "VGL_ISACTIVE"}),
            .container = any_is_set({"container", "NVIDIA_VISIBLE_DEVICES"}) ||
                         any_file_matches("/{.dockerenv,run/.containerenv}"),
            .laptop = any_file_matches("/sys/class/power_supply/BAT*"),
            .nvidia_egl_vendor_file = any_is_set({"__EGL_VENDOR_LIBRARY_FILENAMES"}) ||
                                      any_file_matches("/{etc,usr/share}/glvnd/egl_vendor.d/*nvidia*.json"),
            .visible_devices = visible == nullptr ? std::nullopt : std::optional<std::string>(visible)};
}

Diagnosis diagnose(Interop* interop, CudaApi* cuda, std::optional<int> device) {
    Diagnosis diagnosis{.surroundings = Surroundings::of_this_process(), .built_with_cuda = cuda != nullptr};
    diagnosis.modes.fill({false, "there is no OpenGL context"});
    if (interop != nullptr) {
        diagnosis.gl = gl::context_info();
        if (interop->device().is_cuda()) diagnosis.compute_device = interop->device().index();
        for (std::size_t index = 0; index < all_modes.size(); ++index) {
            diagnosis.modes[index] = interop->status(all_modes[index]);
            diagnosis.paths[index] = interop->describe(all_modes[index]);
        }
    }
    if (cuda != nullptr) examine_cuda(diagnosis, *cuda);
    diagnosis.cuda_problem = why_cuda_is_unusable(cuda, diagnosis.compute_device.value_or(device.value_or(0)));
    return diagnosis;
}

std::string to_text(const Diagnosis& diagnosis) {
    std::string text = "OpenGL\n";
    if (const auto& gl = diagnosis.gl) {
        text += fmt::format("  {} ({})\n  version {}, {}\n", gl->renderer, gl->vendor, gl->version,
                            diagnosis.gl_is_a_window ? "in a window" : "through EGL, with no window");
    }
    if (!diagnosis.gl_problem.empty()) text += fmt::format("  {}\n", diagnosis.gl_problem);

    text += "\nCUDA\n";
    if (diagnosis.versions.driver != 0) {
        text += fmt::format("  driver {}, runtime {}\n", cuda_version_text(diagnosis.versions.driver),
                            cuda_version_text(diagnosis.versions.runtime));
    }
    int index = 0;
    for (const DeviceInfo& device : diagnosis.devices) {
        text += fmt::format("  device {}: {}, sm_{}, {}{}{}\n", index, device.name, device.compute_capability,
                            bytes_text(device.memory), diagnosis.compute_device == index ? ", computes" : "",
                            diagnosis.gl_device == index ? ", runs OpenGL" : "");
        ++index;
    }
    if (!diagnosis.cuda_problem.empty()) text += fmt::format("  not available: {}\n", diagnosis.cuda_problem);

    text += "\nModes\n";
    for (std::size_t mode = 0; mode < all_modes.size(); ++mode) {
        const ModeStatus& status = diagnosis.modes[mode];
        text += fmt::format("  {:<10} {}\n", name_of(all_modes[mode]),
                            status.available ? "works: " + diagnosis.paths[mode] : "no: " + status.reason);
    }
    if (const auto& serving = diagnosis.serving) {
        const bool encodes_on_gpu = diagnosis.compute_device && serving->nvjpeg_problem.empty();
        text += "\nIn a browser\n";
        text += serving->gl ? fmt::format("  drawn by {}, and encoded by {}\n", serving->gl->renderer,
                                          encodes_on_gpu ? "nvJPEG" : "libjpeg-turbo")
                            : "  not available: EGL offers no OpenGL 4.5\n";
    }
    return text + section("What to do", remedies(diagnosis)) + section("Good to know", notes(diagnosis));
}

}  // namespace warpglass
