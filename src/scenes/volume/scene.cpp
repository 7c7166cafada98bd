#include "scenes/volume/scene.hpp"

#include "kernels/volume/lily.hpp"
#include "layers/volume/volume_layer.hpp"
#include "scenes/run_time.hpp"
#include "scenes/view_scene.hpp"
#include "scenes/volume/frame_cases.hpp"
#include "scenes/volume/kernel_cases.hpp"
#include "scenes/volume/lily_camera.hpp"
#include "scenes/volume/parameters.hpp"

namespace warpglass {

namespace volume {
namespace {

class LilyScene final : public ViewScene {
public:
    LilyScene(const SceneContext& context, const Settings& settings)
        : ViewScene(context, settings, ArrayKind::volume,
                    std::make_unique<VolumeLayer>(context, settings, VolumeHome{camera_on_the_lily(), lily_slices})),
          levels_(grow_lily(context.stream, settings[scene_keys::resolution], context.seed, context.progress)) {
        const int side = settings[scene_keys::resolution];
        show({.array =
                  ArrayView::dense(levels_.data(), ElementType::uint16, {side, side, side}, stream_.device().index()),
              .facts = {.usual_range = Interval{0, top_level}}});
    }

private:
    Array<Level> levels_;
};

std::unique_ptr<Scene> create_scene(const SceneContext& context, const Settings& settings) {
    return std::make_unique<LilyScene>(context, settings);
}

StartCost start_cost(const Settings& settings, const Document* /*document*/, Device device) {
    const std::size_t side = settings[scene_keys::resolution], voxels = side * side * side,
                      bytes = 2 * voxels * sizeof(Level);
    const auto work = static_cast<double>(voxels);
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
            .reader = FileReader{"Volumes",
                                 {".nrrd", ".nhdr", ".nii", ".nii.gz", ".tif", ".tiff", ".h5", ".hdf5", ".nc", ".npy",
                                  ".npz", ".raw"}},
            .exports = export_formats(ArrayKind::volume),
            .start_cost = volume::start_cost,
            .frame_cases = volume::frame_cases,
            .layer = ArrayKind::volume};
}

}  // namespace warpglass
