#include "scenes/image/scene.hpp"

#include <fmt/format.h>

#include "io/npy.hpp"
#include "io/png.hpp"
#include "io/raster.hpp"
#include "kernels/image/landscape.hpp"
#include "scenes/array_file.hpp"
#include "scenes/image/frame_cases.hpp"
#include "scenes/image/image_file.hpp"
#include "scenes/image/kernel_cases.hpp"
#include "scenes/program/array_export.hpp"
#include "scenes/run_time.hpp"
#include "scenes/view_scene.hpp"
#include "views/field/field_view.hpp"

namespace warpglass::image {
namespace {

Size landscape_size(const Settings& settings) {
    return {settings[keys::width], settings[keys::width] * 9 / 16};
}

class ImageScene final : public ViewScene<FieldView> {
public:
    ImageScene(const SceneContext& context, const Settings& settings)
        : ViewScene(context, settings),
          stream_(context.stream),
          file_(std::dynamic_pointer_cast<const ImageFile>(context.document)),
          tones_(file_ ? file_->tones : Tones{}),
          source_(context.stream, view_) {
        if (!file_ && (settings[keys::source] == "file" || !settings[keys::mask].empty()))
            throw InputError("source=file and mask need an image: open a picture or a 2D array");
        view_.set_traits({.second_is_alpha = file_ && file_->is_picture,
                          .fourth_is_padding = !file_,
                          .fills_picture = !file_,
                          .opaque = tones_.opaque,
                          .usual = tones_.usual(),
                          .origin = tones_.trimmed.low});
        if (file_) {
            source_.show(file_->layout(), settings, {}, context.progress);
            if (!file_->labels.empty()) upload_mask(context);
        } else {
            paint(context, settings);
        }
        const Interval window{settings[warpglass::keys::low], settings[warpglass::keys::high]};
        if (tones_.has_format_range && tones_.data.high < tones_.full.high / 8 &&
            settings[warpglass::keys::window] == "usual" && window == tones_.full) {
            context.warn(fmt::format("the values reach only {} of {}, so the image is dark: set window to data",
                                     tones_.data.high, tones_.full.high));
        }
    }

    void update(const Settings& settings) override { file_ ? source_.update(settings) : view_.update(settings); }

    bool take_document(const std::shared_ptr<const Document>& next, const Settings& settings) override {
        auto file = std::static_pointer_cast<const ImageFile>(next);
        const auto format_of = [](const ImageFile& each) {
            return std::tie(each.array.type, each.array.shape, each.is_picture, each.white, each.is_linear,
                            each.labels);
        };
        if (!file_ || format_of(*file) != format_of(*file_)) return false;
        source_.show(file->layout(), settings);
        file_ = std::move(file);
        return true;
    }

    void report(ParameterReport& report) const override {
        view_.report(report);
        source_.report(report);
    }

    std::vector<Stat> probe() override {
        std::vector<Stat> stats = view_.probe();
        if (const std::optional<int2> pixel = view_.probed_pixel(); pixel && file_ && !file_->labels.empty())
            stats.push_back(
                {"label", "Label", std::int64_t{file_->labels[Size{file_->size().width, pixel->y}.area() + pixel->x]}});
        return stats;
    }

    // Unless the user has chosen other colours, a PNG keeps the levels that the file had.
    std::string export_as(std::string_view extension, Progress& progress) override {
        Progress packing = progress.part(0, 0.6F), encoding = progress.part(0.6F, 1);
        if (extension == ".png") {
            auto [format, samples] = view_.pack_colours(tones_.usual(), ColourMap::none, packing);
            return io::encode_png({.size = view_.source().size(),
                                   .channels = format.channels,
                                   .element = format.sample_bytes == 1 ? ElementType::uint8 : ElementType::uint16,
                                   .samples = std::move(samples)},
                                  encoding);
        }
        const ArrayView values = view_.values(packing);
        const bool has_alpha = values.shape[2] == 2 && file_ && file_->is_picture;
        return program::to_npy(
            values.shape[2] == 1 ? values.select(2, 0) : values,
            io::kind_comment(ArrayKind::image, has_alpha ? io::Dataset::Axes::picture : io::Dataset::Axes::by_shape),
            stream_, encoding);
    }

private:
    void paint(const SceneContext& context, const Settings& settings) {
        Pixels pixels{nullptr, landscape_size(settings)};
        require_memory(context.stream.device(), pixels.bytes());
        landscape_ = Array<std::byte>(context.stream, pixels.bytes());
        pixels.data = landscape_.data();
        paint_landscape(context.stream, pixels, context.seed, static_cast<float>(2.55 * settings[keys::noise]),
                        context.progress);
        LeadingAxes().select(settings);  // refuses an index
        view_.show({field::Plane::array_of(pixels, context.stream.device().index())});
    }

    void upload_mask(const SceneContext& context) {
        const std::vector<std::uint32_t>& labels = file_->labels;
        std::vector<uchar4> colours;
        colours.reserve(labels.size());
        for_each_index(context.progress, labels.size(), [&](std::size_t i) {
            colours.push_back(i > 0 && labels[i] == labels[i - 1] ? colours[i - 1] : label_colour(labels[i]));
        });
        mask_ = Array<uchar4>(context.stream, std::span<const uchar4>(colours));
        view_.show_mask(
            ArrayView::dense(mask_.data(), ElementType::uint8, {file_->size().height, file_->size().width, 4}));
    }

    const Stream& stream_;
    std::shared_ptr<const ImageFile> file_;  // null for the built-in picture
    Tones tones_;
    ArraySource source_;
    Array<std::byte> landscape_;
    Array<uchar4> mask_;
};

StartCost start_cost(const Settings& settings, const Document* document, Device device) {
    const auto* file = dynamic_cast<const ImageFile*>(document);
    const Size size = file != nullptr ? file->size() : landscape_size(settings);
    const bool deep = file != nullptr && file->array.type != ElementType::uint8;
    const std::size_t filtered =
        settings[field::keys::filter] != FilterKind::none ? Pixels{nullptr, size, deep}.bytes() / 3 * 7 : 0;
    const std::size_t bytes = filtered + (file != nullptr ? shown_bytes(file->layout()) / 3 * 5 : 15 * size.area());
    const double work = static_cast<double>(size.area()) * (file != nullptr ? 0.03 : 1);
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
                return std::make_unique<image::ImageScene>(context, settings);
            },
            .kernel_cases = image::kernel_cases,
            .reader = image::image_reader(),
            .exports = {{".png", "PNG image at full size"}, {".npy", "NumPy array of the values"}},
            .start_cost = image::start_cost,
            .frame_cases = image::frame_cases};
}

}  // namespace warpglass
