#include "scenes/mesh/scene.hpp"

#include "kernels/mesh/tube.hpp"
#include "layers/mesh/mesh_layer.hpp"
#include "scenes/looping_scene.hpp"

namespace warpglass {
namespace {

constexpr Key<int> ring_count{"rings"};

std::unique_ptr<Scene> create_tube(const SceneContext& context, const Settings& settings, int rings) {
    const auto source = [tube = std::make_shared<mesh::Tube>(context.stream, rings), seed = context.seed](float phase) {
        tube->move(seed, phase);
        return LayerData{.array = tube->vertices(), .extra = tube->faces()};
    };
    return std::make_unique<LoopingScene>(context, settings, ArrayKind::mesh, source);
}

std::unique_ptr<Scene> create_mesh(const SceneContext& context, const Settings& settings) {
    return create_tube(context, settings, settings[ring_count]);
}

// As a user's mesh is shown: its bounds and its range are found anew, and its indices are checked, in every frame.
template <int rings>
SceneInfo frame_case(const char* name) {
    return {.name = name,
            .title = {},
            .summary = {},
            .controls = {},
            .parameters = mesh_parameters(),
            .create = [](const SceneContext& context, const Settings& settings) {
                return create_tube(context, settings, rings);
            }};
}

std::span<const SceneInfo> frame_cases(Device device) {
    static const std::array cases{frame_case<2832>("mesh-2000000"), frame_case<8000>("mesh-16000000"),
                                  frame_case<20000>("mesh-100000000")};
    return std::span(cases).first(device.is_cuda() ? cases.size() : 0);
}

}  // namespace

SceneInfo mesh_scene() {
    const Parameter rings{.key = ring_count,
                          .label = "Rings",
                          .initial = "960",
                          .initial_cpu = "384",
                          .min = 24,
                          .max = 20000,
                          .help = "Of vertices along the tube. Each has an eighth as many."};
    return {.name = "mesh",
            .title = "Mesh",
            .summary = "Your meshes as lit triangles, coloured by a value. A kernel moves the built-in one.",
            .controls = "Drag to orbit, right-drag to pan, scroll to zoom.",
            .parameters = looping_parameters(rings, mesh_parameters(),
                                             {{"bounds", "-3,3.4,-3.2,3.2,-1.5,1.5"},
                                              {"window", "locked"},
                                              {"low", "0.3"},
                                              {"high", "0.75"},
                                              {"camera", "20,48,3"},
                                              {"legend", "false"}}),
            .create = create_mesh,
            .reader = FileReader{"Meshes", {".ply"}},
            .exports = export_formats(ArrayKind::mesh),
            .frame_cases = frame_cases,
            .layer = ArrayKind::mesh};
}

}  // namespace warpglass
