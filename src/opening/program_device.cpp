#include "opening/program_device.hpp"

#include <fmt/ranges.h>

#include <cstdlib>

#include "compute/cuda_api.hpp"
#include "feed/imported_slot.hpp"
#include "opening/watching.hpp"

namespace warpglass {
namespace {

// It has an effect only before CUDA starts. No call can then make a context on another card, whichever drives OpenGL.
void hide_other_gpus(const protocol::GpuId& id) {
    const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
    if (visible != nullptr && (*visible == 0 || std::string_view(visible).starts_with("MIG-"))) return;
    const auto part = [&](int first, int end) { return fmt::join(id.begin() + first, id.begin() + end, ""); };
    const std::string name = fmt::format("GPU-{:02x}-{:02x}-{:02x}-{:02x}-{:02x}", part(0, 4), part(4, 6), part(6, 8),
                                         part(8, 10), part(10, 16));
    setenv("CUDA_VISIBLE_DEVICES", name.c_str(), 1);
}

std::optional<int> device_with(const protocol::GpuId& id) try {
    if (system_cuda() == nullptr) return std::nullopt;
    hide_other_gpus(id);
    const int count = system_cuda()->device_count();
    for (int index = 0; index < count; ++index) {
        if (gpu_id_of(index) == id) return index;
    }
    return std::nullopt;
} catch (const Error&) {
    return std::nullopt;
}

}  // namespace

ProgramDevice::ProgramDevice(InteropOptions users, const std::optional<protocol::Gpu>& gpu)
    : users_(std::move(users)), options_(users_), may_follow_(!users_.backend && !users_.device) {
    if (!may_follow_ || !gpu) return;
    options_.backend = Backend::cpu;
    if (gpu->admits_viewer()) choose(*gpu);
}

void ProgramDevice::choose(const protocol::Gpu& gpu) {
    followed_ = gpu.id;
    const std::optional<int> index = device_with(gpu.id);
    if (!index) return;
    options_ = users_;
    options_.device = index;
}

std::optional<InteropOptions> ProgramDevice::follow(Engine& engine) {
    ProgramSource* program = watched_program(engine);
    if (!may_follow_ || program == nullptr) return std::nullopt;
    const protocol::Gpu gpu = program->feed().gpu();
    if (!gpu.is_known() || gpu.id == followed_) return std::nullopt;
    if (!gpu.admits_viewer()) {
        followed_ = gpu.id;
        engine.warn("the program's GPU allows one process at a time, so its arrays come through host memory");
        return std::nullopt;
    }
    choose(gpu);
    return options_.device && options_.device != engine.stream().device().index() ? std::optional(options_)
                                                                                  : std::nullopt;
}

std::optional<InteropOptions> ProgramDevice::leave() {
    if (!may_follow_ || options_.backend != Backend::cpu) return std::nullopt;
    followed_ = {};
    return options_ = users_;
}

std::function<void(Engine&)> scene_loader(Engine& engine) {
    const auto* document = dynamic_cast<const ArrayDocument*>(engine.setup().document.get());
    engine.finish();
    return [setup = engine.setup(), state = engine.save_state(),
            feed = document != nullptr ? document->feed.lock() : nullptr](Engine& next) { next.load(setup, &state); };
}

}  // namespace warpglass
