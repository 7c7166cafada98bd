#include "scenes/plot/scene.hpp"

#include "kernels/plot/signals.hpp"
#include "layers/curve/curve_layer.hpp"
#include "scenes/looping_scene.hpp"

namespace warpglass {
namespace {

constexpr Key<int> sample_count{"samples"};

std::unique_ptr<Scene> create_plot(const SceneContext& context, const Settings& settings) {
    const int count = settings[sample_count];
    const auto signals = [&stream = context.stream, seed = context.seed, count,
                          rows = std::make_shared<Array<Vec3>>(context.stream, count)](float phase) {
        plot::fill_signals(stream, *rows, seed, phase);
        return LayerData{ArrayView::dense(rows->data(), ElementType::float32, {count, 3}, stream.device().index())};
    };
    return std::make_unique<LoopingScene>(context, settings, ArrayKind::plot, signals);
}

}  // namespace

SceneInfo plot_scene() {
    const Parameter count{.key = sample_count,
                          .label = "Samples",
                          .initial = "1000000",
                          .initial_cpu = "20000",
                          .min = 2,
                          .max = 1 << 24,
                          .help = "In each of the three curves."};
    return {.name = "plot",
            .title = "Plot",
            .summary = "Your curves over an index or over time, smooth with millions of samples.",
            .controls = "Scroll to zoom, drag to pan.",
            .parameters =
                looping_parameters(count, curve_parameters(), {{"window", "locked"}, {"low", "-2"}, {"high", "2.2"}}),
            .create = create_plot,
            .reader = FileReader{"Curves", {".npy", ".npz", ".csv"}},
            .exports = export_formats(ArrayKind::plot),
            .layer = ArrayKind::plot};
}

}  // namespace warpglass
