#include "scenes/image/scene.hpp"

#include "kernels/image/landscape.hpp"
#include "layers/field/field_layer.hpp"
#include "scenes/image/frame_cases.hpp"
#include "scenes/image/kernel_cases.hpp"
#include "scenes/image/parameters.hpp"
#include "scenes/run_time.hpp"
#include "scenes/view_scene.hpp"

namespace warpglass::image {
namespace {

Size landscape_size(const Settings& settings) {
    return {settings[keys::width], settings[keys::width] * 9 / 16};
}

class LandscapeScene final : public ViewScene {
public:
    LandscapeScene(const SceneContext& context, const Settings& settings)
        : ViewScene(context, settings, ArrayKind::image, std::make_unique<FieldLayer>(context, settings, true)) {
        Pixels pixels{nullptr, landscape_size(settings)};
        require_memory(stream_.device(), pixels.bytes());
        landscape_ = Array<std::byte>(stream_, pixels.bytes());
        pixels.data = landscape_.data();
        paint_landscape(stream_, pixels, context.seed, static_cast<float>(2.55 * settings[keys::noise]),
                        context.progress);
        show({.array = field::Plane::array_of(pixels, stream_.device().index()),
              .facts = {.usual_range = landscape_range}});
    }

private:
    Array<std::byte> landscape_;
};

StartCost start_cost(const Settings& settings, const Document* /*document*/, Device device) {
    const Size size = landscape_size(settings);
    const std::size_t filtered =
        settings[field::keys::filter] != FilterKind::none ? Pixels{nullptr, size}.bytes() / 3 * 7 : 0;
    const std::size_t bytes = filtered + 15 * size.area();
    const auto work = static_cast<double>(size.area());
    return {seconds_to_clear(device, bytes) + seconds_on(device, 7e-7 * work, 3e-10 * work), bytes};
}

}  // namespace
}  // namespace warpglass::image

namespace warpglass {

SceneInfo image_scene() {
    return {.name = "image",
            .title = "Image",
            .summary = "Your pictures and 2D arrays, flat or as a surface, with edge and noise filters.",
            .controls = "Drag the divider to compare, drag elsewhere to pan, scroll to zoom.",
            .parameters = image::parameters(),
            .create = [](const SceneContext& context, const Settings& settings) -> std::unique_ptr<Scene> {
                return std::make_unique<image::LandscapeScene>(context, settings);
            },
            .kernel_cases = image::kernel_cases,
            .reader = FileReader{"Images",
                                 {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".btf", ".pbm", ".pgm", ".ppm", ".pnm",
                                  ".hdr", ".nc", ".npy", ".npz"}},
            .exports = export_formats(ArrayKind::image),
            .start_cost = image::start_cost,
            .frame_cases = image::frame_cases,
            .layer = ArrayKind::image};
}

}  // namespace warpglass
