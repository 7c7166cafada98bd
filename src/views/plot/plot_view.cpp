#include "views/plot/plot_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/input_error.hpp"
#include "state/parameter_lists.hpp"
#include "views/colour/plain_colour.hpp"

namespace warpglass {
namespace {

constexpr Key<float> line_width_key{"line_width"};

Ink opaque_ink(Vec3 colour) {
    return {colour.x, colour.y, colour.z, 1};
}

}  // namespace

std::vector<Parameter> plot_parameters() {
    const Parameter line_width{.key = line_width_key,
                               .label = "Line width",
                               .initial = "1",
                               .min = 0.4,
                               .max = 4,
                               .logarithmic = true,
                               .help = "Where 1 suits the size of the picture."};
    std::vector<Parameter> all = joined({{line_width, plain_colour_parameter()},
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

PlotView::PlotView(const ViewContext& context, const Settings& settings)
    : FlatView(context),
      context_(context),
      stream_(context.stream),
      all_values_(context),
      values_in_view_(without_notices(context)),
      legend_(context),
      elements_(stream_),
      painter_(stream_, context.picture.width) {
    update(settings);
}

void PlotView::show(const ViewData& data) {
    const ArrayView& array = data.array;
    array.require_readable_on(stream_.device().index());
    if (array.rank != 2 || array.shape[1] > max_curves)
        throw InputError(fmt::format("shape {} is not that of curves: it needs rows of samples, and at most {} columns",
                                     shape_text(array.lengths()), max_curves));
    if (array.count() == 1 && !data.series) {
        if (!history_) history_.emplace(stream_);
        history_->append(array);
    } else {
        history_.reset();
    }
    samples_ = history_ ? history_->view() : array;
    series_ = data.series;
    places_ = {samples_.shape[0], series_ ? series_->steps.data() : nullptr,
               history_ ? static_cast<double>(history_->dropped()) : 0};
    all_values_.show(samples_);
    has_new_elements_ = true;
    fit_camera();
}

void PlotView::update(const Settings& settings) {
    line_width_ = settings[line_width_key];
    colour_ = plain_colour(settings);
    all_values_.update(settings);
    values_in_view_.update(settings);
    camera_.update(settings);
    legend_.update(settings);
    fit_camera();
}

// The margin keeps the first and the last sample off the frame.
void PlotView::fit_camera() {
    const double first = places_[0], last = places_[std::max<std::int64_t>(places_.count - 1, 0)];
    // A double cannot tell the ends of a narrower range apart.
    const double margin = std::max(last > first ? (last - first) / 80 : 1, std::abs(last) * 1e-13);
    camera_.set_layout({first - margin, last + margin}, legend_.plot_area(context_.picture, false));
}

void PlotView::report(ParameterReport& report) const {
    camera_.report(report);
    (is_zoomed_ ? values_in_view_ : all_values_).report(report);
}

void PlotView::resize(Size picture) {
    plot::CurvePainter painter(stream_, picture.width);
    screen_.resize(screen_size(context_, picture));
    context_.picture = picture;
    painter_ = std::move(painter);
    fit_camera();
}

void PlotView::pointer(const Pointer& pointer) {
    hover_ = pointer.is_inside ? std::optional(pointer.position) : std::nullopt;
    camera_.steer(pointer);
}

bool PlotView::is_still() const {
    return all_values_.is_settled() && (!is_zoomed_ || values_in_view_.is_settled());
}

void PlotView::refresh_windows() {
    // The samples just outside the view count too, since lines lead to them.
    const std::int64_t inside = places_.first_from(camera_.shown().low);
    const bool is_on_edge = inside < places_.count && places_[inside] == camera_.shown().low;
    const std::int64_t first = std::max<std::int64_t>(is_on_edge ? inside : inside - 1, 0),
                       count = std::min(places_.first_from(camera_.shown().high), places_.count - 1) - first + 1;
    is_zoomed_ = count < samples_.shape[0];
    const bool has_moved = std::exchange(rows_in_view_, {first, count}) != std::pair(first, count);
    all_values_.refresh();
    if (!is_zoomed_) return;
    if (has_moved) values_in_view_.forget();
    if (std::exchange(has_new_elements_, false) || has_moved) values_in_view_.show(samples_.slice(0, first, count));
    values_in_view_.refresh();
}

AxisScale PlotView::vertical_axis() {
    const AxisScale tight{window().window(), window().is_logarithmic()};
    if (!window().is_automatic()) return tight;
    return {{tight.value_at(-0.04), tight.value_at(1.04)}, tight.is_logarithmic};
}

std::optional<std::int64_t> PlotView::pointed_sample() const {
    if (!hover_ || !camera_.area().contains(*hover_)) return std::nullopt;
    return places_.nearest(camera_.value_at(hover_->x));
}

void PlotView::paint(const ScreenPart& screen) {
    refresh_windows();
    const Rect area = camera_.area();
    const AxisScale axis = vertical_axis();
    const Rebase rebase = Rebase::for_window(axis.range, axis.is_logarithmic);
    const auto [first, count] = rows_in_view_;
    const double extent = places_[first + count - 1] - places_[first];
    painter_.paint(stream_,
                   {.values = samples_,
                    .rebase = rebase,
                    .scale = ValueScale::of(axis.range, axis.is_logarithmic, rebase),
                    .corner = {static_cast<int>(area.left), static_cast<int>(area.top)},
                    .area = {static_cast<int>(area.width()), static_cast<int>(area.height())},
                    .places = {places_.count, series_ ? series_->steps_on_device : nullptr, places_.first},
                    .shown = camera_.shown(),
                    .mean_spacing = std::max(extent, 1.0) / static_cast<double>(std::max<std::int64_t>(count - 1, 1)),
                    .line_width = line_width_ * text_size_for(context_.picture) / 8,
                    .has_one_colour = colour_.has_value(),
                    .one_colour = colour_of(0)},
                   screen);
    if (const std::optional<std::int64_t> sample = pointed_sample()) {
        const ArrayView row = samples_.select(0, *sample);
        elements_.request({&row, 1}, {static_cast<std::int64_t>(places_[*sample]), 0, 0});
    }
}

void PlotView::draw_legend(Overlay& overlay) {
    if (legend_.is_shown(context_.picture)) {
        const AxisScale up = vertical_axis(), down{{up.range.high, up.range.low}, up.is_logarithmic},
                        across{.range = is_small(context_.picture) ? places_in_view() : camera_.shown(),
                               .counts = true};
        draw_grid(overlay, camera_.area(), across, down);
        draw_axes(overlay, camera_.area(), across, down);
        draw_key(overlay);
    }
    legend_.draw_title(overlay, camera_.area());
    draw_probe(overlay);
}

Interval PlotView::places_in_view() const {
    return {std::max(camera_.shown().low, places_[0]), std::min(camera_.shown().high, places_[places_.count - 1])};
}

// One row along the top of the frame, which ends at its right edge.
void PlotView::draw_key(Overlay& overlay) const {
    const float em = overlay.em();
    glm::vec2 end{camera_.area().right, camera_.area().top + (is_small(context_.picture) ? 0.8F : -0.9F) * em};
    const auto add = [&](Vec3 colour, const std::string& label) {
        overlay.text(end, label, {{1, 0.5F}});
        end.x -= overlay.width_of(label) + 0.5F * em;
        overlay.line(end, end - glm::vec2(em, 0), 0.22F * em, opaque_ink(colour));
        end.x -= 2.1F * em;
    };
    const ValueSummary& summary = all_values_.summary();
    if (series_ && is_thinned()) {
        if (series_->not_finite > 0) add(ColourScale::nan_colour(), count_text(series_->not_finite) + " not finite");
    } else {
        if (summary.infinite > 0) add(ColourScale{}.infinity_colour(), count_text(summary.infinite) + " inf");
        if (summary.nan > 0) add(ColourScale::nan_colour(), count_text(summary.nan) + " NaN");
    }
    for (int curve = static_cast<int>(samples_.shape[1]) - 1; samples_.shape[1] > 1 && curve >= 0; --curve)
        add(colour_of(curve), std::to_string(curve));
}

void PlotView::draw_probe(Overlay& overlay) {
    const std::optional<ProbedElements>& probed = elements_.latest();
    if (!probed || !pointed_sample()) return;
    const Rect area = camera_.area();
    const float x =
        area.left +
        area.width() * static_cast<float>(AxisScale{camera_.shown()}.place(static_cast<double>(probed->indices[0])));
    for (int curve = 0; curve < probed->count; ++curve) {
        const glm::vec2 point{
            x, area.bottom - area.height() * static_cast<float>(vertical_axis().place(probed->number(curve)))};
        if (!area.contains(point)) continue;
        overlay.line(point, point, 0.8F * overlay.em(), inks::text);
        overlay.line(point, point, 0.55F * overlay.em(), opaque_ink(colour_of(curve)));
    }
}

std::vector<Stat> PlotView::stats() {
    std::vector<Stat> stats{{"samples", "Samples", samples_.shape[0]}, {"curves", "Curves", samples_.shape[1]}};
    append(stats, summary_stats(all_values_.exact_summary()));
    return stats;
}

std::vector<Stat> PlotView::readout() {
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

std::vector<Stat> PlotView::probe() {
    const std::optional<ProbedElements>& probed = elements_.latest();
    if (!probed || !pointed_sample()) return {};
    std::vector<Stat> stats{{"index", series_ ? "Step" : "Index", probed->indices[0]}};
    for (int curve = 0; curve < probed->count; ++curve)
        stats.push_back({"value", probed->count > 1 ? fmt::format("Curve {}", curve) : "Value", probed->text(curve)});
    return stats;
}

}  // namespace warpglass
