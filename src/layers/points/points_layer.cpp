#include "layers/points/points_layer.hpp"

#include "state/parameter_lists.hpp"
#include "views/legend/legend.hpp"

namespace warpglass {
namespace {

constexpr Key<PointStyle> style_key{"style"};
constexpr Key<float> size_key{"size"};

// A count that wavers around the limit must not make the picture flicker.
PointStyle style_for(const Settings& settings, std::int64_t count, PointStyle current, bool is_shared) {
    constexpr std::int64_t few = 100'000;
    PointStyle style = settings[style_key];
    if (style == PointStyle::automatic)
        style =
            count <= (current == PointStyle::spheres ? few + few / 4 : few) ? PointStyle::spheres : PointStyle::nearest;
    return is_shared && style != PointStyle::spheres ? PointStyle::nearest_with_depth : style;
}

}  // namespace

std::vector<Parameter> points_parameters() {
    const std::vector<Parameter> own{
        {.key = style_key,
         .label = "Style",
         .kind = Parameter::Kind::choice,
         .initial = "auto",
         .choices = {{"auto"}, {"spheres"}, {"nearest"}, {"density", {{keys::window, "auto"}}}},
         .help = "Shaded spheres, the nearest point in each pixel, or the count of points in each. auto takes spheres "
                 "for up to 100,000."},
        {.key = size_key,
         .label = "Size",
         .initial = "1",
         .min = 0.1,
         .max = 10,
         .logarithmic = true,
         .shown_when = {{style_key, {"auto", "spheres", "nearest"}}},
         .help = "Of a point, where 1 suits their number."}};
    return joined({own, element_colour_parameters(), geometry_camera_parameters(), legend_parameters(true)});
}

PointsLayer::PointsLayer(const ViewContext& context, const Settings& settings)
    : GeometryLayer(context), context_(context), settings_(settings) {}

void PointsLayer::show(const LayerData& data) {
    arrange(PositionsAndValues::of(data.array, data.values, context_.stream.device().index()), settings_, true);
}

void PointsLayer::update(const Settings& settings) {
    if (renderer_) return arrange(rows_, settings, false);
    settings_ = settings;
}

void PointsLayer::arrange(const PositionsAndValues& rows, const Settings& settings, bool has_new_elements) {
    const PointStyle style = style_for(settings, rows.count(), style_, is_shared_ && rows.positions.shape[1] == 3);
    if (style != style_) renderer_ = PointRenderer::create(style, context_, rows.count());
    renderer_->reserve(rows.count());
    style_ = style;
    rows_ = rows;
    settings_ = settings;
    renderer_->update(settings);
    bounds_.update(settings);
    if (has_new_elements) bounds_.show(rows.positions);
    const ColourBy height = settings[keys::up] == UpAxis::y ? ColourBy::y : ColourBy::z;
    colours_.follow(rows, settings, rows.positions.shape[1] == 2 ? ColourBy::nothing : height, has_new_elements);
}

const ColourMapping* PointsLayer::legend_colours() const {
    return renderer_->own_colours() != nullptr ? renderer_->own_colours() : colours_.for_legend();
}

void PointsLayer::set_shared(bool is_shared) {
    const PointStyle style = style_for(settings_, rows_.count(), style_, is_shared);
    if (style != style_) renderer_ = PointRenderer::create(style, context_, rows_.count());
    renderer_->update(settings_);
    style_ = style;
    is_shared_ = is_shared;
}

Layer::Drawing PointsLayer::drawing() const {
    const bool has_depth = style_ == PointStyle::spheres || style_ == PointStyle::nearest_with_depth;
    return has_depth ? Drawing::with_depth : Drawing::whole_picture;
}

void PointsLayer::report(ParameterReport& report) const {
    if (renderer_->own_colours() == nullptr) return colours_.report(report);
    renderer_->own_colours()->report(report);
    report.hide(keys::log_scale);
    report.hide(keys::colour_by);
}

void PointsLayer::resize(Size picture) {
    if (picture == context_.picture) return;
    ViewContext resized = context_;
    resized.picture = picture;
    renderer_ = PointRenderer::create(style_, resized, rows_.count());
    renderer_->update(settings_);
    context_.picture = picture;
}

bool PointsLayer::is_still() const {
    return bounds_.is_settled() && (style_ == PointStyle::density || colours_.is_settled());
}

std::span<const Use> PointsLayer::outputs() {
    return {&output_.emplace(renderer_->output()), 1};
}

PointFrame PointsLayer::point_frame(const Viewpoint& viewpoint) {
    return {rows_, viewpoint, colours_, settings_[size_key]};
}

void PointsLayer::refresh(const Viewpoint& /*viewpoint*/) {
    bounds_.refresh();
    if (style_ != PointStyle::density) colours_.refresh();
}

std::vector<Stat> PointsLayer::stats() {
    std::vector<Stat> stats{{"points", "Points", rows_.count()}};
    append(stats, bounds_.stats());
    return stats;
}

std::vector<Stat> PointsLayer::readout() {
    std::vector<Stat> stats{{"points", "Points", rows_.count()}};
    append(stats, bounds_.readout());
    append(stats, (renderer_->own_colours() != nullptr ? *renderer_->own_colours() : colours_).readout());
    return stats;
}

Histogram PointsLayer::histogram() {
    return renderer_->own_colours() != nullptr ? renderer_->own_colours()->histogram() : colours_.histogram();
}

}  // namespace warpglass
