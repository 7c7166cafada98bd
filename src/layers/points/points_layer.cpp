#include "layers/points/points_layer.hpp"

#include "core/input_error.hpp"
#include "layers/parameters.hpp"
#include "state/parameter_lists.hpp"
#include "views/legend/legend.hpp"

namespace warpglass {
namespace {

constexpr Key<PointStyle> style_key{"style"};
constexpr Key<float> size_key{"size"};
constexpr Key<std::optional<double>> vector_scale_key{"vector_scale"};

// A count that wavers around the limit must not make the picture flicker.
PointStyle style_for(const Settings& settings, std::int64_t count, PointStyle current, bool is_flat,
                     bool is_among_others) {
    if (is_among_others && is_flat) return PointStyle::dots;
    constexpr std::int64_t few = 100'000;
    PointStyle style = settings[style_key];
    if (style == PointStyle::automatic)
        style =
            count <= (current == PointStyle::spheres ? few + few / 4 : few) ? PointStyle::spheres : PointStyle::nearest;
    return is_among_others && style != PointStyle::spheres ? PointStyle::nearest_with_depth : style;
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
         .help = "Of a point, where 1 suits their number."},
        {.key = vector_scale_key,
         .label = "Arrow scale",
         .initial = "auto",
         .min = 0,
         .max = 1,
         .open_ended = true,
         .choices = {{"auto"}},
         .help = "The length of the arrow of a vector of length 1. auto suits the spacing of the points."},
        line_width_parameter(),
        parts_parameter()};
    return joined({own,
                   element_colour_parameters(),
                   {opacity_parameter()},
                   geometry_camera_parameters(),
                   legend_parameters(true)});
}

PointsLayer::PointsLayer(const ViewContext& context, const Settings& settings)
    : GeometryLayer(context, settings, "Point") {}

void PointsLayer::show(const LayerData& data) {
    const PositionsAndValues rows = rows_of(data);
    const ArrayView vectors =
        data.extra.rank == 3 ? merged_vectors_.merge_first_axes(context_.stream, data.extra) : data.extra;
    if (vectors && (vectors.lengths() != rows.positions.lengths() || is_complex(vectors.type)))
        throw InputError("vectors of shape " + shape_text(data.extra.lengths()) +
                         " do not fit the positions: give one for each, with as many parts");
    if (vectors && !lengths_) lengths_.emplace(without_notices(context_));
    arrange(rows, vectors, settings_, true);
    if (vectors) lengths_.value().show({vectors, is_flat() ? Scalars::Of::magnitude : Scalars::Of::magnitude_of_three});
}

void PointsLayer::update(const Settings& settings) {
    if (rows_.positions) return arrange(rows_, vectors_, settings, false);
    settings_ = settings;
}

void PointsLayer::arrange(const PositionsAndValues& rows, const ArrayView& vectors, const Settings& settings,
                          bool has_new_elements) {
    const bool has_two_axes = rows.positions.shape[1] == 2;
    const PointStyle style = style_for(settings, rows.count(), style_, has_two_axes,
                                       company_.is_shared || vectors || settings[keys::opacity] < 1);
    style == PointStyle::dots || vectors ? strokes_.reserve(context_.picture, has_two_axes, !vectors)
                                         : strokes_.release();
    if (style != style_)
        renderer_ = style == PointStyle::dots ? nullptr : PointRenderer::create(style, context_, rows.count());
    if (renderer_) renderer_->reserve(rows.count());

    style_ = style;
    rows_ = rows;
    vectors_ = vectors;
    settings_ = settings;
    if (renderer_) renderer_->update(settings);
    bounds_.update(settings);
    if (has_new_elements) bounds_.show(rows.positions);
    const ColourBy height = settings[keys::up] == UpAxis::y ? ColourBy::y : ColourBy::z;
    colours_.follow(rows, settings, rows.positions.shape[1] == 2 ? ColourBy::nothing : height, has_new_elements);
}

const ColourMapping* PointsLayer::legend_colours() const {
    return density_colours() != nullptr ? density_colours() : colours_.for_legend();
}

void PointsLayer::set_company(const Company& company, const PageStyle& style) {
    const bool was_shared = company_.is_shared;
    GeometryLayer::set_company(company, style);
    if (rows_.positions && company.is_shared != was_shared) arrange(rows_, vectors_, settings_, false);
}

float PointsLayer::surface_opacity() const {
    return settings_[keys::opacity];
}

Layer::Drawing PointsLayer::drawing() const {
    if (style_ == PointStyle::dots) return Drawing::painted;
    const bool has_depth = style_ == PointStyle::spheres || style_ == PointStyle::nearest_with_depth;
    return has_depth ? Drawing::with_depth : Drawing::whole_picture;
}

void PointsLayer::report(ParameterReport& report) const {
    for (const char* key : {vector_scale_key.name, keys::line_width.name}) report.hide(key, !vectors_);
    report.hide(style_key, style_ == PointStyle::dots);
    if (density_colours() == nullptr) return colours_.report(report);
    density_colours()->report(report);
    report.hide(keys::log_scale);
    report.hide(keys::colour_by);
}

void PointsLayer::resize(Size picture) {
    if (picture == context_.picture) return;
    ViewContext resized = context_;
    resized.picture = picture;
    std::unique_ptr<PointRenderer> renderer =
        renderer_ ? PointRenderer::create(style_, resized, rows_.count()) : nullptr;
    if (!renderer_ || vectors_) strokes_.reserve(picture, is_flat(), !vectors_);
    renderer_ = std::move(renderer);
    if (renderer_) renderer_->update(settings_);
    context_.picture = picture;
}

bool PointsLayer::is_still() const {
    return bounds_.is_settled() && (!vectors_ || lengths_.value().is_settled()) &&
           (style_ == PointStyle::density || colours_.is_settled());
}

std::span<const Use> PointsLayer::outputs() {
    outputs_.clear();
    if (renderer_) outputs_.push_back(renderer_->output());
    strokes_.add_output(outputs_);
    return outputs_;
}

PointFrame PointsLayer::point_frame(const Viewpoint& viewpoint) {
    return {rows_, viewpoint, colours_, picker_, settings_[size_key]};
}

void PointsLayer::refresh(const Viewpoint& viewpoint) {
    style_ == PointStyle::density ? bounds_.refresh() : GeometryLayer::refresh(viewpoint);
    if (vectors_) lengths_.value().refresh();
}

void PointsLayer::draw_arrows(const strokes::Target& target, const Viewpoint& viewpoint) {
    const Box box = bounds_.box();
    const double diagonal = std::hypot(box[0].width(), box[1].width(), box[2].width()),
                 longest = lengths_.value().range().high;
    const double spacing = diagonal * std::clamp(1 / std::sqrt(static_cast<double>(rows_.count())), 0.02, 0.2);
    const double scale = settings_[vector_scale_key].value_or(spacing > 0 && longest > 0 ? spacing / longest : 1);
    Placement placement;
    for (int axis = 0; axis < 3; ++axis) placement.scale[axis] = viewpoint.placement.scale[axis] * scale;
    const float width = settings_[keys::line_width];
    strokes::draw_arrows(context_.stream, target, vertices(viewpoint, width * viewpoint.em / 11), {vectors_, placement},
                         0.5F * viewpoint.em * std::sqrt(width));
}

void PointsLayer::paint(const ScreenPart& screen, const Viewpoint& viewpoint) {
    // Dots shrink as they grow in number, so that what lies below stays in sight.
    const glm::vec2 area = viewpoint.viewport.size();
    const float spacing = std::sqrt(area.x * area.y / static_cast<float>(rows_.count()));
    const float width =
        settings_[size_key] * std::clamp(spacing * (viewpoint.samples ? 0.2F : 0.4F), 0.4F, 0.42F * viewpoint.em);
    const strokes::Target target = strokes_.begin(viewpoint);
    strokes::draw_dots(context_.stream, target, vertices(viewpoint, width));
    if (vectors_) draw_arrows(target, viewpoint);
    strokes_.paint(screen, settings_[keys::opacity]);
    picker_.request_near(rows_, viewpoint, width / 2);
}

void PointsLayer::write(const Frame& frame, const Viewpoint& viewpoint) {
    renderer_->write(frame, point_frame(viewpoint));
    if (!vectors_) return;
    draw_arrows(strokes_.begin(viewpoint), viewpoint);
    strokes_.write(frame, settings_[keys::opacity]);
}

std::vector<Stat> PointsLayer::probe(const Viewpoint& viewpoint) {
    return style_ == PointStyle::density ? renderer_->probe() : GeometryLayer::probe(viewpoint);
}

std::vector<Stat> PointsLayer::stats() {
    std::vector<Stat> stats{{"points", "Points", rows_.count()}};
    append(stats, bounds_.stats());
    return stats;
}

std::vector<Stat> PointsLayer::readout() {
    std::vector<Stat> stats{{"points", "Points", rows_.count()}};
    append(stats, bounds_.readout());
    append(stats, (density_colours() != nullptr ? *density_colours() : colours_).readout());
    return stats;
}

Histogram PointsLayer::histogram() {
    return density_colours() != nullptr ? density_colours()->histogram() : colours_.histogram();
}

}  // namespace warpglass
