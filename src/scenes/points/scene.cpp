#include "scenes/points/scene.hpp"

#include "kernels/points/samples.hpp"
#include "layers/points/points_layer.hpp"
#include "scenes/looping_scene.hpp"
#include "scenes/points/kernel_cases.hpp"
#include "scenes/run_time.hpp"

namespace warpglass {
namespace {

constexpr Key<int> point_count{"points"};

std::unique_ptr<Scene> create_points(const SceneContext& context, const Settings& settings) {
    const int count = settings[point_count];
    require_memory(context.stream.device(), count * sizeof(Vec4));
    const auto strands = [&stream = context.stream, seed = context.seed, count,
                          rows = std::make_shared<Array<Vec4>>(context.stream, count)](float phase) {
        points::fill_strands(stream, *rows, seed, phase);
        return LayerData{ArrayView::dense(rows->data(), ElementType::float32, {count, 4}, stream.device().index())};
    };
    return std::make_unique<LoopingScene>(context, settings, ArrayKind::points, strands);
}

StartCost points_start_cost(const Settings& settings, const Document* /*document*/, Device device) {
    const std::size_t bytes = settings[point_count] * sizeof(Vec4);
    return {seconds_to_clear(device, bytes) + seconds_on(device, 2e-8, 1e-11) * static_cast<double>(bytes), bytes};
}

}  // namespace

SceneInfo points_scene() {
    const Parameter count{.key = point_count,
                          .label = "Points",
                          .initial = "4000000",
                          .initial_cpu = "200000",
                          .min = 1,
                          .max = 1e9,
                          .help = "How many there are."};
    return {.name = "points",
            .title = "Points",
            .summary = "Your points in two or three dimensions, from a few spheres to a billion pixels.",
            .controls = "Drag to orbit, right-drag to pan, scroll to zoom.",
            .parameters = looping_parameters(count, points_parameters(),
                                             {{"bounds", "-3,3.4,-3.2,3.2,-1.5,1.5"},
                                              {"window", "locked"},
                                              {"low", "-0.4"},
                                              {"high", "1.05"},
                                              {"colour_map", "magma"},
                                              {"camera", "20,48,3"},
                                              {"legend", "false"}}),
            .create = create_points,
            .kernel_cases = points::kernel_cases,
            .reader = FileReader{"Points", {".ply", ".npy", ".npz"}},
            .exports = export_formats(ArrayKind::points),
            .start_cost = points_start_cost,
            .layer = ArrayKind::points};
}

}  // namespace warpglass
