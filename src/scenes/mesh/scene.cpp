#include "scenes/mesh/scene.hpp"

#include "kernels/mesh/tube.hpp"
#include "layers/mesh/mesh_layer.hpp"
#include "scenes/looping_scene.hpp"

namespace warpglass {
namespace {

constexpr Key<int> ring_count{"rings"};

std::unique_ptr<Scene> create_mesh(const SceneContext& context, const Settings& settings) {
    const Size grid{std::max(settings[ring_count] / 8, 3), settings[ring_count]};
    const auto vertices = std::make_shared<Array<Vec4>>(context.stream, grid.area());
    const auto faces = std::make_shared<Array<uint3>>(context.stream, 2 * grid.area());
    mesh::fill_tube_faces(context.stream, *faces, grid);
    const auto tube = [&stream = context.stream, seed = context.seed, grid, vertices, faces](float phase) {
        mesh::fill_tube(stream, *vertices, grid, seed, phase);
        const auto count = static_cast<std::int64_t>(grid.area());
        return LayerData{
            .array = ArrayView::dense(vertices->data(), ElementType::float32, {count, 4}, stream.device().index()),
            .extra = ArrayView::dense(faces->data(), ElementType::uint32, {2 * count, 3}, stream.device().index())};
    };
    return std::make_unique<LoopingScene>(context, settings, ArrayKind::mesh, tube);
}

}  // namespace

SceneInfo mesh_scene() {
    const Parameter rings{.key = ring_count,
                          .label = "Rings",
                          .initial = "960",
                          .initial_cpu = "384",
                          .min = 24,
                          .max = 4096,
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
            .layer = ArrayKind::mesh};
}

}  // namespace warpglass
