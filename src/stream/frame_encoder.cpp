#include "stream/frame_encoder.hpp"

#include <future>
#include <thread>
#include <utility>

#include "io/png.hpp"

namespace warpglass::stream {
namespace {

struct Level {
    int reduction;
    io::JpegQuality quality;
};

// Each takes about this share of the bytes of the one before it.
constexpr double level_ratio = 0.7;
constexpr Level levels[]{{1, {88}}, {1, {80}}, {1, {62}}, {1, {40}}, {2, {78}}, {2, {60}},
                         {2, {38}}, {3, {55}}, {3, {35}}, {4, {38}}, {6, {45}}, {8, {40}}};

constexpr int last_full_size_level = 3;

// Cards are translucent. The scene that moves behind one changes it by less than this, and its own text by more.
constexpr int card_tolerance = 56;
// A smaller patch is not worth a thread, or a turn on the GPU.
constexpr std::size_t large_patch_pixels = 1 << 18;

Patch exact_patch(const Picture& picture, PixelRect area) {
    return {area, io::encode_png(crop(picture, area))};
}

}  // namespace

std::vector<Patch> FrameEncoder::encode(std::shared_ptr<const Picture> picture, double budget, double now) {
    if (shown_ && (shown_->size != picture->size || shown_->scene != picture->scene)) shown_.reset();
    if (!shown_) lossy_ = LossyCells(picture->size);
    if (picture != shown_) {
        add_panels(*picture);
        add_cards(*picture, now);
        add_scene(*picture, std::max(budget - bytes_so_far(), budget / 2), now);
    }
    add_refinements(*picture, budget, now);
    shown_ = std::move(picture);
    return std::exchange(patches_, {});
}

double FrameEncoder::bytes_so_far() const {
    double bytes = 0;
    for (const Patch& patch : patches_) bytes += static_cast<double>(patch.image.size());
    return bytes;
}

std::vector<PixelRect> FrameEncoder::changes(PixelRect zone, const Picture& picture, int tolerance) const {
    if (zone.is_empty()) return {};
    return shown_ ? changes_in(zone, *shown_, picture, tolerance) : std::vector{zone};
}

void FrameEncoder::add_panels(const Picture& picture) {
    const auto [width, height] = picture.size;
    const PixelRect scene = picture.scene;
    for (const PixelRect zone : {PixelRect{0, 0, width, scene.top},
                                 {0, scene.top, scene.left, scene.bottom},
                                 {scene.right, scene.top, width, scene.bottom},
                                 {0, scene.bottom, width, height}}) {
        for (const PixelRect area : changes(zone, picture)) patches_.push_back(exact_patch(picture, area));
    }
}

void FrameEncoder::add_cards(const Picture& picture, double now) {
    const auto card_quality = level_ > last_full_size_level ? io::JpegQuality{50} : io::JpegQuality{80, false};
    for (const PixelRect card : picture.cards) {
        const bool is_known = shown_ && std::ranges::count(shown_->cards, card) > 0;
        for (const PixelRect area : is_known ? changes(card, picture, card_tolerance) : std::vector{card}) {
            patches_.push_back({area, io::encode_jpeg(crop(picture, area), card_quality)});
            lossy_.mark(area, now);
        }
    }
}

void FrameEncoder::add_scene(const Picture& picture, double budget, double now) {
    const double bytes_before = bytes_so_far();
    for (const PixelRect area : changes(picture.scene, picture)) {
        const auto holds_it = [&](PixelRect card) { return area.within(card) == area; };
        if (std::ranges::none_of(picture.cards, holds_it)) {
            add_scene_patch(picture, area);
            lossy_.mark(area, now);
        } else {
            // The slight changes that were left out of a card, such as a highlight, are soon made good.
            lossy_.mark(area, now - rest_seconds);
        }
    }
    const double excess = (bytes_so_far() - bytes_before) / budget;
    if (excess > 1.2) {
        level_ += static_cast<int>(std::ceil(std::log(excess / 1.2) / -std::log(level_ratio)));
    } else if (excess > 0 && excess < level_ratio) {
        --level_;
    }
    level_ = std::clamp(level_, 0, static_cast<int>(std::size(levels)) - 1);
}

void FrameEncoder::add_scene_patch(const Picture& picture, PixelRect area) {
    // Reducing a small patch would blur it and save next to nothing.
    const Level level =
        area.area() < large_patch_pixels / 16 ? levels[std::min(level_, last_full_size_level)] : levels[level_];
    const std::size_t pixels = area.area() / level.reduction / level.reduction;
    const bool uses_gpu = pixels >= large_patch_pixels && gpu_.is_working();
    const auto encode_strip = [&](PixelRect strip) {
        const io::Raster raster = crop(picture, strip, level.reduction);
        std::optional<std::string> image = uses_gpu ? gpu_.encode(raster, level.quality) : std::nullopt;
        return Patch{strip, image ? std::move(*image) : io::encode_jpeg(raster, level.quality), level.reduction, true};
    };
    // The page decodes strips side by side too. On the GPU each waits for its turn, so there are few.
    const std::size_t threads = uses_gpu ? 2 : std::clamp(std::thread::hardware_concurrency() / 2, 1U, 6U);
    const auto strips = static_cast<int>(std::clamp<std::size_t>(pixels / large_patch_pixels, 1, threads));
    // Strips of whole JPEG blocks leave no seams.
    const int rows = divide_up(area.height(), strips * 16 * level.reduction) * 16 * level.reduction;
    std::vector<std::future<Patch>> pending;
    for (int top = area.top; top < area.bottom; top += rows) {
        const PixelRect strip{area.left, top, area.right, std::min(top + rows, area.bottom)};
        pending.push_back(
            std::async(top == area.top ? std::launch::deferred : std::launch::async, encode_strip, strip));
    }
    for (std::future<Patch>& patch : pending) patches_.push_back(patch.get());
}

// An exact picture can take a hundred frames' bytes, so it goes in pieces, and input is answered between them.
void FrameEncoder::add_refinements(const Picture& picture, double budget, double now) {
    constexpr double bytes_in_a_cell = 2.0 * LossyCells::side * LossyCells::side;
    constexpr std::size_t max_pixels = 1 << 17;  // which take about 10 ms to encode
    const double allowed = patches_.empty() ? 2 * budget : 1.25 * budget;
    for (std::size_t pixels = 0; pixels < max_pixels && bytes_so_far() < allowed;) {
        const auto cells = static_cast<int>(std::ceil((allowed - bytes_so_far()) / bytes_in_a_cell));
        const std::optional<PixelRect> run = lossy_.take_run(now - rest_seconds, cells);
        if (!run) return;
        patches_.push_back(exact_patch(picture, *run));
        pixels += run->area();
    }
}

}  // namespace warpglass::stream
