#include "scenes/volume/frame_cases.hpp"

#include "kernels/volume/eddies.hpp"
#include "layers/volume/volume_layer.hpp"
#include "scenes/view_scene.hpp"

namespace warpglass::volume {
namespace {

template <int side>
SceneInfo live_case() {
    return {.name = "volume-live-" + std::to_string(side),
            .title = "Live volume",
            .summary = "A new array of floats in each frame, composited.",
            .controls = "",
            .parameters = volume_parameters(),
            .create = [](const SceneContext& context, const Settings& settings) -> std::unique_ptr<Scene> {
                std::vector<Array<float>> arrays;
                for (const float time : {0.0F, 0.05F, 0.1F}) arrays.push_back(make_eddies(context.stream, side, time));
                // As in a window, no frame waits for the range of its own values.
                SceneContext watched = context;
                watched.is_interactive = true;
                return std::make_unique<CyclingScene>(watched, settings, ArrayKind::volume, std::move(arrays),
                                                      ArrayShape{side, side, side});
            }};
}

}  // namespace

std::span<const SceneInfo> frame_cases(Device device) {
    static const SceneInfo on_gpu = live_case<512>(), on_cpu = live_case<64>();
    return {device.is_cuda() ? &on_gpu : &on_cpu, 1};
}

}  // namespace warpglass::volume
