#include "app/commands.hpp"
#include "app/json.hpp"
#include "core/input_error.hpp"
#include "doctor/diagnosis.hpp"
#include "present/headless_context.hpp"
#include "present/window.hpp"
#include "stream/gpu_jpeg.hpp"

namespace warpglass {
namespace {

Json to_json(const std::vector<Remedy>& entries) {
    Json list = Json::array();
    for (const Remedy& entry : entries) list.push_back({{"problem", entry.problem}, {"fix", entry.fix}});
    return list;
}

Json number_or_null(std::optional<int> number) {
    return number ? Json(*number) : Json();
}

Json to_json(const Diagnosis& diagnosis) {
    const gl::ContextInfo info = diagnosis.gl.value_or(gl::ContextInfo());
    const auto version = [](int number) { return number == 0 ? Json() : Json(cuda_version_text(number)); };
    Json document;
    document["gl"] = {{"available", diagnosis.gl.has_value()},
                      {"reason", diagnosis.gl_problem},
                      {"window", diagnosis.gl_is_a_window},
                      {"vendor", info.vendor},
                      {"renderer", info.renderer},
                      {"version", info.version},
                      {"cuda_device", number_or_null(diagnosis.gl_device)}};
    document["cuda"] = {
        {"available", diagnosis.cuda_problem.empty()},        {"reason", diagnosis.cuda_problem},
        {"driver", version(diagnosis.versions.driver)},       {"runtime", version(diagnosis.versions.runtime)},
        {"device", number_or_null(diagnosis.compute_device)}, {"devices", Json::array()}};
    for (const DeviceInfo& device : diagnosis.devices) {
        document["cuda"]["devices"].push_back(
            {{"name", device.name}, {"compute_capability", device.compute_capability}, {"memory", device.memory}});
    }
    for (std::size_t mode = 0; mode < all_modes.size(); ++mode) {
        const ModeStatus& status = diagnosis.modes[mode];
        document["modes"].push_back(
            {{"name", name_of(all_modes[mode])}, {"available", status.available}, {"reason", status.reason}});
    }
    const Diagnosis::Serving serving = diagnosis.serving.value_or(Diagnosis::Serving());
    document["serve"] = {{"available", serving.gl.has_value()},
                         {"renderer", serving.gl.value_or(gl::ContextInfo()).renderer},
                         {"nvjpeg", serving.nvjpeg_problem.empty()}};
    document["fixes"] = to_json(remedies(diagnosis));
    document["notes"] = to_json(notes(diagnosis));
    return document;
}

Diagnosis::Serving examine_serving(std::optional<int> device) {
    Diagnosis::Serving serving;
    try {
        const HeadlessContext context(device);
        serving.gl = gl::context_info();
    } catch (const Error&) {  // The report says that there is no OpenGL.
    }
    try {
        stream::GpuJpeg::require_library();
    } catch (const Error& error) {
        serving.nvjpeg_problem = error.what();
    }
    return serving;
}

}  // namespace

void run_doctor(const Options& options) {
    const Diagnosis::Serving serving = examine_serving(options.interop.device);
    std::string problem;
    const auto succeeds = [&](const auto& open) {
        try {
            open();
            return true;
        } catch (const InputError&) {
            throw;
        } catch (const Error& error) {
            const std::string_view message = error.what();
            problem +=
                fmt::format("{}{}", problem.empty() ? "" : "; ", message.substr(0, message.find("; `warpglass")));
            return false;
        }
    };
    // A window first: on a hybrid laptop it gets another GPU than EGL does, and it is the one that people ask about.
    std::optional<Window> window;
    std::optional<HeadlessContext> headless;
    std::optional<Interop> interop;
    InteropOptions quiet = options.interop;
    quiet.warn = [](const std::string& /*warning*/) {};
    if ((Surroundings::of_this_process().has_display && succeeds([&] {
             window.emplace(Size{64, 64}, Window::Visibility::hidden);
         })) ||
        succeeds([&] { headless.emplace(options.interop.device); })) {
        succeeds([&] { interop.emplace(quiet); });
    }

    Diagnosis diagnosis = diagnose(interop ? &*interop : nullptr, system_cuda(), options.interop.device);
    diagnosis.gl_is_a_window = window.has_value();
    diagnosis.gl_problem = problem;
    diagnosis.serving = serving;
    if (options.json) return print_json(to_json(diagnosis));
    fmt::print("{}", to_text(diagnosis));
}

}  // namespace warpglass
