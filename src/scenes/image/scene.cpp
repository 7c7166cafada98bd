#include "scenes/image/scene.hpp"

#include <fmt/format.h>

#include "io/npy.hpp"
#include "io/png.hpp"
#include "kernels/image/colour_maps.hpp"
#include "kernels/image/filter_cache.hpp"
#include "kernels/image/inspector.hpp"
#include "kernels/image/landscape.hpp"
#include "scenes/image/camera.hpp"
#include "scenes/image/image_file.hpp"
#include "scenes/image/kernel_cases.hpp"
#include "scenes/run_time.hpp"

namespace warpglass::image {
namespace {

// Null for the built-in picture.
std::shared_ptr<const ImageFile> file_in(const SceneContext& context, const Settings& settings) {
    auto file = std::dynamic_pointer_cast<const ImageFile>(context.document);
    if (!file && (settings.text("source") == "file" || !settings.text("mask").empty()))
        throw InputError("source=file and mask need an image: open a PNG, JPEG, PGM, PPM, HDR or .npy file");
    return file;
}

// Means of a few levels, as of a 1-bit scan, fall between bytes: its thin lines would round away in a reduced view.
bool needs_floats(Size size, Packing packing, const Tones& tones) {
    constexpr std::size_t max_pixels = 1 << 26;
    return packing.sample_bytes > 1 || (tones.data.high < 16 && size.area() <= max_pixels);
}

// Plain data, so a StateArchive takes it whole.
struct Divider {
    float place = 0.5F;       // as a share of the picture's width
    std::int32_t phase = -1;  // steps into its sweep, or -1 if it holds still

    void advance(int steps) {
        constexpr int period = 900;
        if (phase < 0) return;
        phase = (phase % period + steps % period) % period;
        place = 0.5F + 0.3F * std::sin(6.2831853F / period * static_cast<float>(phase));
    }
};

class ImageScene final : public Scene {
public:
    ImageScene(const SceneContext& context, const Settings& settings)
        : stream_(context.stream),
          file_(file_in(context, settings)),
          size_(file_ ? file_->raster.size : Size{settings.integer("width"), settings.integer("width") * 9 / 16}),
          packing_(file_ ? file_->packing() : Packing{}),
          tones_(file_ ? file_->tones : Tones{}),
          filter_cache_(stream_, size_, needs_floats(size_, packing_, tones_)),
          display_(stream_),
          inspector_(stream_),
          screen_(context.interop, context.picture) {
        Pyramid& source = filter_cache_.source();
        if (file_) {
            source.upload(stream_, file_->raster.samples, packing_, context.progress);
            if (!file_->labels.empty()) upload_mask(context.progress);
        } else {
            Progress painting = context.progress.part(0, 0.95F);
            Progress shrinking = context.progress.part(0.95F, 1);
            paint_landscape(stream_, source.full(), context.seed, static_cast<float>(2.55 * settings.real("noise")),
                            painting);
            source.shrink(stream_, {0, size_.height}, shrinking);
        }
        update(settings);
        if (tones_.has_format_range && tones_.data.high < tones_.full.high / 8 && look_.window == tones_.full) {
            context.warn(fmt::format("the values reach only {} of {}, so the image is dark: set window to data",
                                     tones_.data.high, tones_.full.high));
        }
    }

    void update(const Settings& settings) override {
        const auto real = [&](const char* key) { return static_cast<float>(settings.real(key)); };
        look_ = {.window = {real("low"), real("high")},
                 .gamma = real("gamma"),
                 .opaque = tones_.opaque,
                 .colour_map = settings.choice<ColourMap>("colour_map"),
                 .highlight = settings.choice<Highlight>("highlight"),
                 .threshold = real("threshold"),
                 .mask_opacity = real("opacity")};
        gain_ = real("gain");
        sampling_ = settings.choice<Sampling>("sampling");
        if (std::exchange(zoom_setting_, real("zoom")) != real("zoom")) camera_.magnification = zoom_setting_;
        if (std::exchange(divider_setting_, settings.text("divider")) != settings.text("divider")) {
            const std::optional<double> place = divider_place(divider_setting_);
            divider_ = place ? Divider{static_cast<float>(*place)} : Divider{.phase = 0};
        }

        const auto [low, high] = tones_.usual();
        filter_cache_.set_filtering(
            {.kind = settings.choice<FilterKind>("filter"),
             .radius = settings.integer("radius"),
             .noise = std::max(real("strength") / 100 * (high - low), 1e-30F),
             .origin = tones_.trimmed.low},
            static_cast<int>(std::clamp<double>(framing().pixel_at({0, 0}).y, 0, size_.height)));
    }

    void resize(Size picture) override { screen_.resize(picture); }

    void pointer(const Pointer& pointer) override {
        constexpr float reach = 24;
        const auto width = static_cast<float>(screen_.size().width);
        if (pointer.pressed || !pointer.left) {
            holds_divider_ =
                pointer.left && is_filtered() && std::abs(pointer.position.x - divider_.place * width) < reach;
        }
        if (holds_divider_) {
            divider_ = {std::clamp(pointer.position.x / width, 0.0F, 1.0F)};
        } else if (pointer.left || pointer.right || pointer.middle) {
            framing().pan(pointer.motion);
        }
        if (pointer.scroll != 0) framing().zoom_at(pointer.position, pointer.scroll);

        const glm::dvec2 pixel = framing().pixel_at(pointer.position);
        pointed_.reset();
        if (pixel.x >= 0 && pixel.y >= 0 && pixel.x < size_.width && pixel.y < size_.height)
            pointed_ = int2{static_cast<int>(pixel.x), static_cast<int>(pixel.y)};
    }

    bool is_still() const override { return (divider_.phase < 0 || !is_filtered()) && filter_cache_.rows_left() == 0; }

    void step(int count) override { divider_.advance(count); }

    std::span<const Use> outputs() override { return {&output_, 1}; }

    void write(const Frame& frame) override {
        is_watched_ ? filter_cache_.advance() : filter_cache_.finish();
        display_.paint(comparison(), frame[screen_]);
        request_probe();
    }

    void draw(const Canvas& canvas) override { canvas.painter.draw(screen_, Filter::nearest); }

    std::vector<Stat> stats() override {
        std::vector<Stat> stats = size_stats();
        stats.push_back({"channels", "Channels", std::int64_t{packing_.channels}});
        stats.push_back({"bits", "Bits", std::int64_t{8} * packing_.sample_bytes});
        return stats;
    }

    std::vector<Stat> readout() override {
        is_watched_ = true;
        std::vector<Stat> stats = size_stats();
        stats.push_back({"zoom", "Zoom", std::int64_t{std::llround(100 * framing().zoom())}, "%"});
        if (filter_cache_.rows_left() > 0)
            stats.push_back({"rows_left", "Rows to filter", std::int64_t{filter_cache_.rows_left()}});
        if (const std::optional<Probe>& probe = inspector_.probe(); probe && pointed_) {
            const auto [x, y] = probe->pixel;
            stats.push_back({"pixel", "Pixel", fmt::format("{}, {}", x, y)});
            stats.push_back({"value", "Value", value_text(probe->before)});
            if (is_filtered()) stats.push_back({"filtered", "Filtered", value_text(probe->after)});
            if (mask_)
                stats.push_back({"label", "Label", std::int64_t{file_->labels[Size{size_.width, y}.area() + x]}});
        }
        return stats;
    }

    Histogram histogram() override {
        const std::pair subject{filter_cache_.filtering(), result_look().window};
        if (counted_ != subject && filter_cache_.rows_left() == 0 &&
            inspector_.request_counts(filter_cache_.result().full(), subject.second)) {
            counted_ = subject;
        }
        const std::optional<Counts>& counts = inspector_.counts();
        if (!counts) return {};
        Histogram histogram{{}, counts->window.low, counts->window.high};
        for (int c = 0; c < (packing_.has_colour() ? 3 : 1); ++c) {
            std::array<float, 3> colour{0.3F, 0.35F, 0.35F};
            colour.at(c) = 1;
            if (!packing_.has_colour()) colour.fill(0.8F);
            histogram.series.push_back({colour, {counts->of[c], counts->of[c] + Counts::bins}});
        }
        return histogram;
    }

    void exchange_state(StateArchive& archive) override {
        archive.value("camera", camera_);
        archive.value("divider", divider_);
        if (!camera_.is_sound() || !(divider_.place >= 0 && divider_.place <= 1))
            throw InputError("the saved view of the image is damaged");
    }

    std::string export_as(std::string_view extension, Progress& progress) override {
        Progress filtering = progress.part(0, 0.4F);
        filter_cache_.finish(filtering);
        Progress packing = progress.part(0.4F, 0.6F);
        Progress encoding = progress.part(0.6F, 1);
        return extension == ".png" ? shown_as_png(packing, encoding) : values_as_npy(packing, encoding);
    }

private:
    void upload_mask(Progress& progress) {
        std::vector<uchar4> colours;
        colours.reserve(size_.area());
        for_each_index(progress, size_.area(), [&](std::size_t i) {
            const bool repeats = i > 0 && file_->labels[i] == file_->labels[i - 1];
            colours.push_back(repeats ? colours[i - 1] : label_colour(file_->labels[i]));
        });
        mask_.emplace(stream_, size_, false).upload(stream_, std::as_bytes(std::span(colours)), {4, 1}, progress);
    }

    bool is_filtered() const { return filter_cache_.filtering().kind != FilterKind::none; }

    Framing framing() {
        return {camera_, {size_.width, size_.height}, {screen_.size().width, screen_.size().height}, file_ == nullptr};
    }

    // Edges are differences, so they start from 0 wherever the window lies.
    Look result_look() const {
        Look look = look_;
        if (filter_cache_.filtering().kind == FilterKind::sobel)
            look.window = {0, std::abs(look_.window.high - look_.window.low) / gain_};
        return look;
    }

    Comparison comparison() {
        const glm::vec2 corner = framing().pixel_at({0, 0});
        return {.before = filter_cache_.source().levels(),
                .after = filter_cache_.result().levels(),
                .mask = mask_ ? mask_->levels() : Levels{},
                .before_look = look_,
                .after_look = result_look(),
                .sampling = sampling_,
                .corner = {corner.x, corner.y},
                .zoom = static_cast<float>(framing().zoom()),
                .divider = divider_.place * static_cast<float>(screen_.size().width),
                .divided = is_filtered() && divider_.place > 0};
    }

    void request_probe() {
        if (pointed_) inspector_.request_probe(filter_cache_.source().full(), filter_cache_.result().full(), *pointed_);
    }

    std::vector<Stat> size_stats() const {
        return {{"width", "Width", std::int64_t{size_.width}}, {"height", "Height", std::int64_t{size_.height}}};
    }

    std::string value_text(Vec4 value) const {
        std::string text = fmt::format("{:.7g}", value.xyz.x);
        if (packing_.has_colour()) text += fmt::format(", {:.7g}, {:.7g}", value.xyz.y, value.xyz.z);
        return packing_.has_alpha() ? text + fmt::format(", alpha {:.7g}", value.w) : text;
    }

    std::string shown_as_png(Progress& developing, Progress& encoding) {
        const bool tinted = mask_ || look_.highlight != Highlight::none || look_.colour_map > ColourMap::grey;
        const Packing packing{packing_.channels + (tinted && !packing_.has_colour() ? 2 : 0),
                              std::min(packing_.sample_bytes, 2)};
        return io::encode_png({.size = size_,
                               .channels = packing.channels,
                               .element = packing.sample_bytes == 1 ? io::Element::u1 : io::Element::u2,
                               .samples = display_.develop(comparison(), packing, developing)},
                              encoding);
    }

    std::string values_as_npy(Progress& packing, Progress& encoding) const {
        const bool deep = packing_.sample_bytes > 1;
        std::vector<std::size_t> shape{static_cast<std::size_t>(size_.height), static_cast<std::size_t>(size_.width)};
        if (packing_.channels > 1) shape.push_back(packing_.channels);
        return io::write_npy(
            deep ? io::Element::f4 : io::Element::u1, shape,
            download(stream_, filter_cache_.result().full(), {packing_.channels, deep ? 4 : 1}, packing), encoding);
    }

    const Stream& stream_;
    std::shared_ptr<const ImageFile> file_;
    Size size_;
    Packing packing_;
    Tones tones_;
    FilterCache filter_cache_;
    bool is_watched_ = false;  // A window, which alone asks for a readout, must not wait for a whole large image.
    std::optional<Pyramid> mask_;

    Display display_;
    Look look_;
    float gain_ = 1;
    Sampling sampling_ = Sampling::nearest;
    Camera camera_;
    float zoom_setting_ = 1;
    Divider divider_;
    std::string divider_setting_;
    bool holds_divider_ = false;

    Inspector inspector_;
    std::optional<std::pair<Filtering, Window>> counted_;
    std::optional<int2> pointed_;

    Image<uchar4> screen_;
    Use output_{screen_};
};

StartCost start_cost(const Settings& settings, const Document* document, Device device) {
    const auto* file = dynamic_cast<const ImageFile*>(document);
    const int width = settings.integer("width");
    const Size size = file != nullptr ? file->raster.size : Size{width, width * 9 / 16};
    const bool deep = file != nullptr && needs_floats(size, file->packing(), file->tones);
    const std::size_t bytes =
        2 * Pyramid::bytes_for(size, deep) + (file != nullptr ? file->raster.bytes() : 10 * size.area());
    const double work = static_cast<double>(size.area()) * (file != nullptr ? 0.03 : 1);
    return {seconds_to_clear(device, bytes) + seconds_on(device, 7e-7 * work, 3e-10 * work), bytes};
}

}  // namespace
}  // namespace warpglass::image

namespace warpglass {

SceneInfo image_scene() {
    return {.name = "image",
            .title = "Image",
            .summary = "Edge and noise filters, before and after, on a built-in picture or your own.",
            .controls = "Drag the divider to compare, drag elsewhere to pan, scroll to zoom.",
            .parameters = image::parameters(),
            .create = [](const SceneContext& context, const Settings& settings) -> std::unique_ptr<Scene> {
                return std::make_unique<image::ImageScene>(context, settings);
            },
            .kernel_cases = image::kernel_cases,
            .reader = image::image_reader(),
            .exports = {{".png", "PNG image at full size"}, {".npy", "NumPy array of the values"}},
            .start_cost = image::start_cost};
}

}  // namespace warpglass
