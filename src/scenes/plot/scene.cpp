#include "scenes/plot/scene.hpp"

#include "kernels/plot/signals.hpp"
#include "scenes/array_scene.hpp"
#include "scenes/looping_scene.hpp"
#include "views/plot/plot_view.hpp"

namespace warpglass {
namespace {

constexpr Key<int> sample_count{"samples"};

std::unique_ptr<Scene> create_plot(const SceneContext& context, const Settings& settings) {
    if (context.document) return std::make_unique<ArrayScene<PlotView>>(context, settings, ArrayKind::plot);
    const int count = settings[sample_count];
    const auto signals = [&stream = context.stream, seed = context.seed, count,
                          rows = std::make_shared<Array<Vec3>>(context.stream, count)](float phase) {
        plot::fill_signals(stream, *rows, seed, phase);
        return ViewData{ArrayView::dense(rows->data(), ElementType::float32, {count, 3}, stream.device().index())};
    };
    return std::make_unique<LoopingScene<PlotView>>(context, settings, signals);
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
                looping_parameters(count, plot_parameters(), {{"window", "locked"}, {"low", "-2"}, {"high", "2.2"}}),
            .create = create_plot,
            .reader = array_reader<ArrayKind::plot, plot_parameters>("Curves", {".npy", ".npz", ".csv"})};
}

}  // namespace warpglass
