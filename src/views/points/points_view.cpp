#include "views/points/points_view.hpp"

#include "state/parameter_lists.hpp"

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
    return joined({own, element_colour_parameters(), data_camera_parameters(UpAxis::z), legend_parameters(true)});
}

PointsView::PointsView(const ViewContext& context, const Settings& settings)
    : GeometryView(context), context_(context), settings_(settings) {}

void PointsView::show(const ViewData& data) {
    arrange(PositionsAndValues::of(data, context_.stream.device().index()), settings_, true);
}

void PointsView::update(const Settings& settings) {
    if (renderer_) return arrange(rows_, settings, false);
    settings_ = settings;
}

void PointsView::arrange(const PositionsAndValues& rows, const Settings& settings, bool has_new_elements) {
    const PointStyle style = style_for(settings, rows.count(), style_, is_shared_);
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
    legend_.update(settings);
    fit_camera();
    camera_.update(settings);
}

const ColourMapping* PointsView::legend_colours() const {
    return renderer_->own_colours() != nullptr ? renderer_->own_colours() : colours_.for_legend();
}

void PointsView::set_shared(bool is_shared) {
    const PointStyle style = style_for(settings_, rows_.count(), style_, is_shared);
    if (style != style_) renderer_ = PointRenderer::create(style, context_, rows_.count());
    renderer_->update(settings_);
    style_ = style;
    is_shared_ = is_shared;
}

void PointsView::fit_camera() {
    camera_.arrange(rows_.positions.shape[1] == 2, context_.picture,
                    legend_.plot_area(context_.picture, legend_colours() != nullptr));
}

void PointsView::report(ParameterReport& report) const {
    camera_.report(report);
    if (renderer_->own_colours() == nullptr) return colours_.report(report);
    renderer_->own_colours()->report(report);
    report.hide(keys::log_scale);
    report.hide(keys::colour_by);
}

void PointsView::resize(Size picture) {
    ViewContext resized = context_;
    resized.picture = picture;
    renderer_ = PointRenderer::create(style_, resized, rows_.count());
    renderer_->update(settings_);
    context_.picture = picture;
    fit_camera();
}

bool PointsView::is_still() const {
    return !camera_.is_turning() && bounds_.is_settled() && (style_ == PointStyle::density || colours_.is_settled());
}

std::span<const Use> PointsView::outputs() {
    return {&output_.emplace(renderer_->output()), 1};
}

PointFrame PointsView::point_frame(const DataCamera& camera) {
    const bool is_pointed_at = hover_ && camera.viewport().contains(hover_->position);
    return {rows_, camera, colours_, settings_[size_key],
            is_pointed_at ? std::optional(hover_->position) : std::nullopt};
}

void PointsView::write_seen_by(const DataCamera& camera, const Frame& frame) {
    if (style_ != PointStyle::density) colours_.refresh();
    renderer_->write(frame, point_frame(camera));
}

void PointsView::draw(const Canvas& canvas) {
    renderer_->draw(canvas, point_frame(camera_));
    camera_.draw_legend(canvas.overlay, legend_, legend_colours());
}

std::vector<Stat> PointsView::stats() {
    std::vector<Stat> stats{{"points", "Points", rows_.count()}};
    append(stats, bounds_.stats());
    return stats;
}

std::vector<Stat> PointsView::readout() {
    std::vector<Stat> stats{{"points", "Points", rows_.count()}};
    append(stats, bounds_.readout());
    append(stats, (renderer_->own_colours() != nullptr ? *renderer_->own_colours() : colours_).readout());
    return stats;
}

Histogram PointsView::histogram() {
    return renderer_->own_colours() != nullptr ? renderer_->own_colours()->histogram() : colours_.histogram();
}

std::vector<Stat> PointsView::probe() {
    return renderer_->probe();
}

}  // namespace warpglass
