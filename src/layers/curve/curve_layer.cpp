#include "layers/curve/curve_layer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/array_kind.hpp"
#include "core/input_error.hpp"
#include "layers/parameters.hpp"
#include "state/parameter_lists.hpp"
#include "views/colour/plain_colour.hpp"
#include "views/legend/legend.hpp"

namespace warpglass {
namespace {

constexpr Key<double> smoothing_key{"smoothing"};

}  // namespace

std::vector<Parameter> curve_parameters() {
    const Parameter smoothing{
        .key = smoothing_key,
        .label = "Smoothing",
        .initial = "0",
        .min = 0,
        .max = 0.999,
        .help = "The weight of the past in a moving average. The raw curve stays in sight behind it."};
    std::vector<Parameter> all =
        joined({{line_width_parameter(), smoothing, plain_colour_parameter(), opacity_parameter()},
                window_parameters(),
                plane_camera_parameters(),
                legend_parameters(true)});
    for (Parameter& parameter : all) {
        if (parameter.section == Parameter::Section::colour) parameter.section = Parameter::Section::scene;
    }
    // A spike is often what a curve is watched for.
    parameter_in(all, keys::window.name).initial = "full";
    parameter_in(all, keys::camera.name).help =
        "auto and fit show every sample. Numbers are the FIRST,LAST index or step in view.";
    return all;
}

CurveLayer::CurveLayer(const ViewContext& context, const Settings& settings)
    : stream_(context.stream),
      width_(context.picture.width),
      all_values_(context),
      values_in_view_(without_notices(context)),
      elements_(stream_),
      painter_(stream_, context.picture.width) {
    update(settings);
}

void CurveLayer::show(const LayerData& data) {
    const ArrayView& array = data.array;
    array.require_readable_on(stream_.device().index());
    if (array.rank != 2 || array.shape[1] > max_curves)
        throw InputError(fmt::format("shape {} is not that of curves: it needs rows of samples, and at most {} columns",
                                     shape_text(array.lengths()), max_curves));
    if (smoothing_ > 0) smoothed_ = smoother_.smooth(stream_, array, smoothing_);
    samples_ = array;
    series_ = data.series;
    places_ = {samples_.shape[0], series_ ? series_->steps.data() : nullptr};
    all_values_.show(samples_);
    has_new_elements_ = true;
}

void CurveLayer::update(const Settings& settings) {
    const double smoothing = settings[smoothing_key];
    if (samples_ && smoothing > 0 && smoothing != smoothing_)
        smoothed_ = smoother_.smooth(stream_, samples_, smoothing);
    smoothing_ = smoothing;
    line_width_ = settings[keys::line_width];
    opacity_ = settings[keys::opacity];
    colour_ = plain_colour(settings);
    all_values_.update(settings);
    values_in_view_.update(settings);
}

void CurveLayer::resize(Size picture) {
    if (picture.width == width_) return;
    painter_ = plot::CurvePainter(stream_, picture.width);
    width_ = picture.width;
}

bool CurveLayer::is_still() const {
    return all_values_.is_settled() && (!is_zoomed_ || values_in_view_.is_settled());
}

void CurveLayer::refresh(const Viewpoint& viewpoint) {
    // The samples just outside the view count too, since lines lead to them.
    const std::int64_t inside = places_.first_from(viewpoint.steps.low);
    const bool is_on_edge = inside < places_.count && places_[inside] == viewpoint.steps.low;
    const std::int64_t first = std::max<std::int64_t>(is_on_edge ? inside : inside - 1, 0),
                       count = std::min(places_.first_from(viewpoint.steps.high), places_.count - 1) - first + 1;
    is_zoomed_ = count < samples_.shape[0];
    const bool has_moved = std::exchange(rows_in_view_, {first, count}) != std::pair(first, count);
    all_values_.refresh();
    if (!is_zoomed_) return;
    if (has_moved) values_in_view_.forget();
    if (std::exchange(has_new_elements_, false) || has_moved) values_in_view_.show(samples_.slice(0, first, count));
    values_in_view_.refresh();
}

Framing CurveLayer::framing() const {
    const ValueWindow& values = window_in_view();
    return PlotFraming{{places_[0], places_[places_.count - 1]},
                       {values.window(), values.is_logarithmic()},
                       !values.is_automatic(),
                       values.summary().min_positive};
}

void CurveLayer::set_company(const Company& company, const PageStyle& style) {
    company_ = company;
    is_on_light_ = style.is_light();
}

// Alone, several columns and what is not finite have a key of their own, which takes no room.
std::vector<KeyEntry> CurveLayer::key() const {
    if (!company_.is_shared)
        return samples_.shape[1] == 1 ? std::vector<KeyEntry>{{"", colour_of(0)}} : std::vector<KeyEntry>();
    std::vector<KeyEntry> entries;
    entries.reserve(colours_taken());
    for (int curve = 0; curve < colours_taken(); ++curve)
        entries.push_back({colours_taken() > 1 ? fmt::format(" {}", curve) : "", colour_of(curve)});
    if (const std::int64_t count = count_not_finite(); count > 0)
        entries.back().text += fmt::format(" ({} not finite)", count_text(count));
    return entries;
}

void CurveLayer::paint_curves(const ScreenPart& screen, const Viewpoint& viewpoint, const ArrayView& samples,
                              float width, float opacity) {
    const Rect area = viewpoint.viewport;
    const AxisScale& axis = viewpoint.values;
    const Rebase rebase = Rebase::for_window(axis.range, axis.is_logarithmic);
    const auto [first, count] = rows_in_view_;
    const double extent = places_[first + count - 1] - places_[first];
    painter_.paint(stream_,
                   {.values = samples,
                    .rebase = rebase,
                    .scale = ValueScale::of(axis.range, axis.is_logarithmic, rebase),
                    .corner = {static_cast<int>(area.left), static_cast<int>(area.top)},
                    .area = {static_cast<int>(area.width()), static_cast<int>(area.height())},
                    .places = {places_.count, series_ ? series_->steps_on_device : nullptr},
                    .shown = viewpoint.steps,
                    .mean_spacing = std::max(extent, 1.0) / static_cast<double>(std::max<std::int64_t>(count - 1, 1)),
                    .line_width = width * viewpoint.em / 8,
                    .has_one_colour = colour_.has_value(),
                    .one_colour = colour_of(0),
                    .first_colour = company_.first_colour,
                    .is_on_light = is_on_light_,
                    .opacity = opacity},
                   screen);
}

void CurveLayer::paint_faint_part(const ScreenPart& screen, const Viewpoint& viewpoint) {
    paint_curves(screen, viewpoint, samples_, 0.75F * line_width_, 0.28F * opacity_);
}

std::int64_t CurveLayer::pointed_sample(const Viewpoint& viewpoint) const {
    const Rect area = viewpoint.viewport;
    return places_.nearest(
        AxisScale{viewpoint.steps}.value_at((viewpoint.pointer.value().x - area.left) / area.width()));
}

void CurveLayer::paint(const ScreenPart& screen, const Viewpoint& viewpoint) {
    paint_curves(screen, viewpoint, has_faint_part() ? smoothed_ : samples_, line_width_, opacity_);
    if (!viewpoint.pointer) return;
    const std::int64_t sample = pointed_sample(viewpoint);
    const ArrayView row = samples_.select(0, sample);
    elements_.request({&row, 1}, {static_cast<std::int64_t>(places_[sample]), 0, 0});
}

void CurveLayer::annotate(Overlay& overlay, const Viewpoint& viewpoint) {
    if (viewpoint.has_legend && !company_.is_shared) draw_key(overlay, viewpoint.viewport);
    if (viewpoint.pointer) draw_probe(overlay, viewpoint);
}

// One row above the frame, which ends at its right edge. A small picture has room only below it, between the axis'
// ends.
void CurveLayer::draw_key(Overlay& overlay, Rect area) const {
    const float em = overlay.em();
    glm::vec2 end = overlay.is_small() ? glm::vec2(area.right - 3 * em, area.bottom + 0.75F * em)
                                       : glm::vec2(area.right, area.top - 0.9F * em);
    const auto add = [&](Vec3 colour, const std::string& label) {
        overlay.text(end, label, {{1, 0.5F}});
        end.x -= overlay.width_of(label) + 0.5F * em;
        overlay.line(end, end - glm::vec2(em, 0), 0.22F * em, ink_of(colour));
        end.x -= 2.1F * em;
    };
    const ValueSummary& summary = all_values_.figures();
    const float right = end.x;
    if (series_ && is_thinned()) {
        if (series_->not_finite > 0) add(ColourScale::nan_colour(), count_text(series_->not_finite) + " not finite");
    } else {
        if (summary.infinite > 0) add(ColourScale{}.infinity_colour(), count_text(summary.infinite) + " inf");
        if (summary.nan > 0) add(ColourScale::nan_colour(), count_text(summary.nan) + " NaN");
    }
    if (end.x < right) overlay.mark_not_finite_count({end.x + em, end.y - 0.7F * em, right, end.y + 0.7F * em});
    if (overlay.is_small()) return;
    for (int curve = static_cast<int>(samples_.shape[1]) - 1; samples_.shape[1] > 1 && curve >= 0; --curve)
        add(colour_of(curve), std::to_string(curve));
}

void CurveLayer::draw_probe(Overlay& overlay, const Viewpoint& viewpoint) {
    const std::optional<ProbedElements>& probed = elements_.latest();
    if (!probed) return;
    const Rect area = viewpoint.viewport;
    const float x =
        area.left +
        area.width() * static_cast<float>(AxisScale{viewpoint.steps}.place(static_cast<double>(probed->indices[0])));
    for (int curve = 0; curve < probed->count; ++curve) {
        const glm::vec2 point{
            x, area.bottom - area.height() * static_cast<float>(viewpoint.values.place(probed->number(curve)))};
        if (!area.contains(point)) continue;
        overlay.line(point, point, 0.8F * overlay.em(), overlay.inks().text);
        overlay.line(point, point, 0.55F * overlay.em(), ink_of(colour_of(curve)));
    }
}

std::vector<Stat> CurveLayer::stats() {
    std::vector<Stat> stats{{"samples", "Samples", samples_.shape[0]}, {"curves", "Curves", samples_.shape[1]}};
    append(stats, summary_stats(all_values_.exact_summary()));
    return stats;
}

std::vector<Stat> CurveLayer::readout() {
    if (series_ && is_thinned()) {
        const Interval extremes = all_values_.summary().extremes;
        return {{"samples", "Samples", series_->count},
                {"min", "Min", extremes.low},
                {"max", "Max", extremes.high},
                {"mean", "Mean", series_->sum / static_cast<double>(series_->count - series_->not_finite)},
                {"not_finite", "Not finite", series_->not_finite}};
    }
    std::vector<Stat> stats{{"samples", "Samples", samples_.shape[0]}};
    append(stats, all_values_.readout());
    return stats;
}

std::vector<Stat> CurveLayer::probe(const Viewpoint& /*viewpoint*/) {
    const std::optional<ProbedElements>& probed = elements_.latest();
    if (!probed) return {};
    std::vector<Stat> stats{{"index", series_ ? "Step" : "Index", probed->indices[0]}};
    for (int curve = 0; curve < probed->count; ++curve)
        stats.push_back({"value", probed->count > 1 ? fmt::format("Curve {}", curve) : "Value", probed->text(curve)});
    return stats;
}

}  // namespace warpglass
