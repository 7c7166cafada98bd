#include "bench/plans.hpp"

#include <fmt/chrono.h>
#include <fmt/ranges.h>
#include <sys/utsname.h>

#include <algorithm>

#include "bench/limits.hpp"
#include "bench/workloads.hpp"
#include "compute/cuda_api.hpp"
#include "core/bytes_text.hpp"
#include "core/input_error.hpp"
#include "engine/auto_mode.hpp"
#include "gl/context.hpp"
#include "opening/opening.hpp"

namespace warpglass::bench {
namespace {

std::vector<std::pair<std::string, std::string>> describe_machine(Device device) {
    const DeviceInfo cpu = Device().info();
    const gl::ContextInfo gl = gl::context_info();
    utsname system{};
    uname(&system);
    std::vector<std::pair<std::string, std::string>> facts{
        {"backend", std::string(name_of(device.backend()))},
        {"device", device.info().name},
        {"gl_renderer", gl.renderer},
        {"gl_version", gl.version},
        {"cpu", fmt::format("{}, {} threads, {}", cpu.name, cpu.multiprocessors, bytes_text(cpu.memory))},
        {"system", fmt::format("{} {}", system.sysname, system.release)},
        {"date", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
        {"warpglass", WARPGLASS_VERSION}};
    if (device.is_cuda()) {
        const CudaVersions versions = device.cuda().versions();
        facts.emplace_back("cuda_driver", cuda_version_text(versions.driver));
        facts.emplace_back("cuda_runtime", cuda_version_text(versions.runtime));
    }
    return facts;
}

Plan empty_plan(Interop& interop, Effort effort) {
    Plan plan{std::string(name_of(interop.device().backend())), {}, effort};
    plan.report.machine = describe_machine(interop.device());
    for (const Mode mode : all_modes) {
        const ModeStatus& status = interop.status(mode);
        if (!status.available) plan.report.skipped.push_back({"every case", std::string(name_of(mode)), status.reason});
    }
    return plan;
}

std::vector<Payload> payloads(bool quick) {
    const auto image = Payload::image;
    const auto vertices = Payload::vertices;
    if (quick)
        return {image({256, 256}), image({1920, 1080}), image({3840, 2160}), vertices(1 << 16), vertices(1 << 20)};
    return {image({256, 256}),   image({512, 512}),   image({1024, 1024}), image({1920, 1080}),
            image({2560, 1440}), image({3840, 2160}), image({7680, 4320}), vertices(1 << 16),
            vertices(1 << 18),   vertices(1 << 20),   vertices(1 << 22),   vertices(1 << 24)};
}

Case transport_case(Interop& interop, Payload payload) {
    const Device device = interop.device();
    const Size size = payload.size;
    Case transport{.suite = "transport",
                   .name = payload.is_image ? fmt::format("image-{}x{}", size.width, size.height)
                                            : fmt::format("vertices-{}", size.width),
                   .unit = "frames/s",
                   .bytes = static_cast<double>(payload.bytes())};
    for (const Mode mode : available_modes(interop))
        transport.variants.push_back(transport_variant(device, mode, payload));
    if (interop.status(Mode::interop).available) transport.variants.push_back(textbook_variant(device, payload));
    transport.choose_automatically = [=] {
        Interop fresh(strict_options(device));
        return std::string(name_of(fastest_mode(fresh, bench_picture, payload)));
    };
    return transport;
}

Case transport_case(Interop& interop, const TransportCase& offered) {
    Case transport{.suite = "transport", .name = offered.name, .unit = "frames/s", .bytes = offered.bytes};
    for (const Mode mode : available_modes(interop))
        transport.variants.push_back(transport_variant(interop.device(), mode, offered));
    return transport;
}

std::vector<Case> all_cases(Interop& interop, std::span<const SceneInfo> scenes, bool quick) {
    const Device device = interop.device();
    std::vector<Case> cases;
    for (const Payload payload : payloads(quick)) cases.push_back(transport_case(interop, payload));
    for (const SceneInfo& scene : scenes) {
        if (scene.transport_cases == nullptr) continue;
        for (const TransportCase& offered : scene.transport_cases(bench_picture)) {
            if (!quick || offered.in_quick_run) cases.push_back(transport_case(interop, offered));
        }
    }
    for (const SceneInfo& scene : scenes) {
        if (scene.kernel_cases == nullptr) continue;
        for (const KernelCase& kernel : scene.kernel_cases(device)) {
            if (quick && !kernel.in_quick_run) continue;
            cases.push_back(
                {"kernels", kernel.name, kernel.unit, kernel.work, kernel.bytes, {kernel_variant(device, kernel)}});
        }
    }
    std::vector<const SceneInfo*> framed;
    for (const SceneInfo& scene : scenes) {
        if (!scene.obstacle(device).empty()) continue;
        framed.push_back(&scene);
        if (scene.frame_cases == nullptr) continue;
        for (const SceneInfo& frame_case : scene.frame_cases(device)) framed.push_back(&frame_case);
    }
    for (const SceneInfo* scene : framed) {
        const auto setup = [scene, device] { return built_in(*scene, device); };
        cases.push_back({"scenes", scene->name, "frames/s", 1, 0,
                         scene_variants(device, available_modes(interop), setup, bench_picture)});
    }
    return cases;
}

}  // namespace

Plan plan_suites(Interop& interop, std::span<const SceneInfo> scenes, const Selection& selection) {
    Plan plan = empty_plan(interop, selection.quick ? quick_effort : full_effort);
    plan.cases = limit_cases(interop);
    const std::size_t limits = plan.cases.size();
    std::vector<std::string> passed_over;
    // A filter may name a size that a quick run leaves out.
    for (Case& candidate : all_cases(interop, scenes, selection.quick && selection.filter.empty())) {
        if (!selection.suites.empty() && std::ranges::count(selection.suites, candidate.suite) == 0) continue;
        if (candidate.name.find(selection.filter) == std::string::npos) {
            passed_over.push_back(candidate.name);
        } else {
            plan.cases.push_back(std::move(candidate));
        }
    }
    if (plan.cases.size() == limits) {
        throw InputError(
            fmt::format("no case's name holds '{}': the cases are {}", selection.filter, fmt::join(passed_over, ", ")));
    }
    return plan;
}

Plan plan_comparison(Engine& engine) {
    Interop& interop = engine.interop();
    Plan plan = empty_plan(interop, full_effort);
    plan.cases.push_back({"scenes", engine.scene_name(), "frames/s", 1, 0,
                          scene_variants(
                              interop.device(), available_modes(interop), [setup = engine.setup()] { return setup; },
                              engine.target().size(), std::make_shared<SceneState>(engine.save_state()))});
    return plan;
}

}  // namespace warpglass::bench
