#include "scenes/volume/scene.hpp"

#include "io/ply.hpp"
#include "kernels/volume/lily.hpp"
#include "scenes/array_file.hpp"
#include "scenes/run_time.hpp"
#include "scenes/view_scene.hpp"
#include "scenes/volume/document.hpp"
#include "scenes/volume/frame_cases.hpp"
#include "scenes/volume/kernel_cases.hpp"
#include "scenes/volume/lily_camera.hpp"
#include "scenes/volume/parameters.hpp"
#include "views/volume/volume_view.hpp"

namespace warpglass {

namespace volume {
namespace {

class VolumeScene : public ViewScene<VolumeView> {
public:
    using ViewScene::ViewScene;

    std::string export_as(std::string_view /*extension*/, Progress& progress) override {
        const SurfaceTriangles surface = view_.surface();
        const auto rows = [](const auto& values, ElementType type, std::int64_t count) {
            return ArrayView::dense(values.data(), type, {count, 3});
        };
        return io::write_ply(rows(surface.places, ElementType::float32, std::ssize(surface.places)), {},
                             rows(surface.indices, ElementType::uint32, std::ssize(surface.indices) / 3), progress);
    }
};

class LilyScene final : public VolumeScene {
public:
    LilyScene(const SceneContext& context, const Settings& settings)
        : VolumeScene(context, settings),
          levels_(grow_lily(context.stream, settings[scene_keys::resolution], context.seed, context.progress)) {
        const int side = settings[scene_keys::resolution];
        view_.set_hints({.range = Interval{0, top_level}, .home = camera_on_the_lily()});
        view_.show({ArrayView::dense(levels_.data(), ElementType::uint16, {side, side, side},
                                     context.stream.device().index())});
    }

    void report(ParameterReport& report) const override {
        view_.report(report);
        LeadingAxes().report(report);
    }

private:
    Array<Level> levels_;
};

class VolumeFileScene final : public VolumeScene {
public:
    VolumeFileScene(const SceneContext& context, const Settings& settings)
        : VolumeScene(context, settings),
          document_(std::static_pointer_cast<const VolumeDocument>(context.document)),
          source_(context.stream, view_) {
        const auto [x, y, z] = document_->volume.spacing;
        VolumeHints hints{.spacing = {x, y, z}, .is_anatomical = document_->volume.is_anatomical};
        if (const auto& old = document_->quantised; old && old->facts.min < old->facts.max)
            hints.range = {old->facts.min, old->facts.max};
        view_.set_hints(hints);
        source_.show(document_->layout(), settings, {}, context.progress);
    }

    void update(const Settings& settings) override { source_.update(settings); }

    bool take_document(const std::shared_ptr<const Document>& next, const Settings& settings) override {
        auto document = std::static_pointer_cast<const VolumeDocument>(next);
        const auto format_of = [](const io::Volume& each) {
            return std::tie(each.array.type, each.array.shape, each.spacing, each.is_anatomical);
        };
        if (format_of(document->volume) != format_of(document_->volume)) return false;
        source_.show(document->layout(), settings);
        document_ = std::move(document);
        return true;
    }

    void report(ParameterReport& report) const override {
        view_.report(report);
        source_.report(report);
    }

    std::vector<Stat> stats() override {
        std::vector<Stat> stats = view_.stats();
        if (!document_->quantised) return stats;
        // Levels have lost what these two were made from.
        for (Stat& stat : stats) {
            if (stat.key == "sum") stat.value = document_->quantised->facts.sum;
            if (stat.key == "not_finite") stat.value = document_->quantised->facts.not_finite;
        }
        return stats;
    }

private:
    std::shared_ptr<const VolumeDocument> document_;
    ArraySource source_;
};

std::unique_ptr<Scene> create_scene(const SceneContext& context, const Settings& settings) {
    if (settings[scene_keys::source] != "file") return std::make_unique<LilyScene>(context, settings);
    if (!context.document) throw InputError("source cannot be 'file': no volume is open");
    return std::make_unique<VolumeFileScene>(context, settings);
}

StartCost start_cost(const Settings& settings, const Document* document, Device device) {
    const auto* file = settings[scene_keys::source] == "file" ? dynamic_cast<const VolumeDocument*>(document) : nullptr;
    const std::size_t side = settings[scene_keys::resolution];
    const std::size_t element_bytes = file != nullptr ? size_of(file->volume.array.type) : sizeof(Level);
    const std::size_t voxels = file != nullptr ? shown_bytes(file->layout()) / element_bytes : side * side * side;
    const std::size_t bytes = voxels * (element_bytes + sizeof(Level));
    const double work = static_cast<double>(voxels) * (file != nullptr ? 0.05 : 1);
    return {seconds_to_clear(device, bytes) + seconds_on(device, 1.5e-7 * work, 1e-10 * work), bytes};
}

}  // namespace
}  // namespace volume

SceneInfo volume_scene() {
    return {.name = "volume",
            .title = "Volume",
            .summary = "A voxel volume: sliced, projected, composited, path traced, or turned into a mesh.",
            .controls = "Drag to orbit, right-drag to pan, scroll to zoom.",
            .parameters = volume::parameters(),
            .create = volume::create_scene,
            .kernel_cases = volume::kernel_cases,
            .reader = volume::file_reader(),
            .exports = {{".ply", "PLY mesh of the surface"}},
            .start_cost = volume::start_cost,
            .frame_cases = volume::frame_cases};
}

}  // namespace warpglass
