#include "layers/volume/classification.hpp"

#include <algorithm>
#include <cmath>

#include "views/colour/plain_colour.hpp"

namespace warpglass::volume {

Classification::Classification(const ViewContext& context)
    : colours_(context),
      table_(context.stream),
      stream_(context.stream),
      is_interactive_(context.is_interactive),
      boundary_(context.stream) {
    colours_.set_automatic_colours([this](float place) { return transfer_.colour_at(place); });
}

void Classification::update(const Settings& settings) {
    colours_.update(settings);
    is_solid_ = settings[volume_keys::style] == Style::surface;
    is_lit_ = !is_flat(settings[volume_keys::style]) && settings[volume_keys::style] != Style::maximum;
    plain_colour_ = warpglass::plain_colour(settings);
    surface_setting_ = settings[volume_keys::surface_value];
    const std::tuple wanted{settings[volume_keys::transfer],
                            settings[keys::colour],
                            settings[keys::colour_map],
                            settings[keys::reverse],
                            settings[keys::gamma],
                            is_solid_,
                            is_lit_};
    if (std::exchange(table_settings_, wanted) == wanted) return;
    is_automatic_ = settings[volume_keys::transfer] == "auto";
    transfer_ = Transfer::parse(settings[volume_keys::transfer]);
    filled_for_.reset();
}

void Classification::report(ParameterReport& report) const {
    colours_.report(report);
    report.limit_choices(keys::colour_map, static_cast<std::size_t>(ColourMap::none));
    if (is_automatic_) report.value(volume_keys::transfer, automatic_transfer().text());
    if (!surface_setting_) report.value(volume_keys::surface_value, surface_value());
    const Interval window = colours_.window();
    report.span(volume_keys::surface_value, std::min(window.low, window.high), std::max(window.low, window.high));
}

void Classification::set_is_scan(bool is_scan) {
    if (std::exchange(is_scan_, is_scan) != is_scan) filled_for_.reset();
}

void Classification::show(const ArrayView& array, bool is_another_quantity) {
    colours_.show(array);
    array_ = array;
    boundary_.invalidate();
    is_integer_ = is_integer(array.type);
    if (!is_another_quantity) return;
    colours_.forget();
    automatic_ = {};
}

Transfer Classification::automatic_transfer() const {
    return automatic_.transfer(is_scan_ && !is_lit_ ? ColourMap::grey : ColourMap::viridis);
}

double Classification::surface_value() const {
    return surface_setting_.value_or(window_scale().value_at(automatic_.surface_place()));
}

void Classification::find_inside() {
    if (boundary_.is_due()) {
        const bool is_first = !boundary_.latest();
        boundary_.request(array_);
        if (is_first || !is_interactive_) stream_.synchronize();
    }
    if (!boundary_.latest()) return;
    const auto above = std::ranges::count_if(boundary_.latest().value().of,
                                             [value = surface_value()](double each) { return each > value; });
    // A surface that halves the box must not turn inside out with each frame.
    has_low_inside_ = above > BoundaryValues::count * (has_low_inside_ ? 6 : 7) / 10;
}

AxisScale Classification::level_scale() const {
    AxisScale scale = rising_level_scale();
    if (is_solid_ && has_low_inside_) std::swap(scale.range.low, scale.range.high);
    return scale;
}

AxisScale Classification::rising_level_scale() const {
    const AxisScale window = window_scale();
    if (!is_solid_) return window;
    const double value = surface_value();
    Interval range{std::min(window.range.low, window.range.high), std::max(window.range.low, window.range.high)};
    // The margin leaves levels on both sides of the surface.
    const double margin = range.width() / 16;
    const auto [least, greatest] = colours_.summary().extremes;
    const bool is_logarithmic = window.is_logarithmic && value > 0;
    if (value < range.low || (value == range.low && least < value))
        range.low = is_logarithmic ? value / 2 : value - margin;
    if (value > range.high || (value == range.high && greatest > value)) range.high = value + margin;
    if (is_logarithmic || (is_integer_ && range.width() <= top_level)) return {range, is_logarithmic};
    // A surface in a faint tail would fall within the first few levels, so they close in on it.
    const double reach = 512 * surface_clearance();
    // What equals the surface's value lies outside it, so the middle is a sixteenth of a level higher.
    const double middle = value + reach / (8 * top_level);
    return {2 * reach < range.width() && middle + reach > middle ? Interval{middle - reach, middle + reach} : range};
}

double Classification::surface_clearance() const {
    const ValueSummary& summary = colours_.summary();
    const double value = surface_value();
    // No value lies between these two, so finer levels would tell nothing apart.
    if (summary.extremes.low == 0 && value >= 0 && value < summary.min_positive) return summary.min_positive;
    double clearance = INFINITY;
    // An automatic value in a signed range may come close to zero by chance.
    const double zero = surface_setting_ ? 0 : value;
    for (const double background : {summary.extremes.low, summary.extremes.high, zero}) {
        if (value != background) clearance = std::min(clearance, std::abs(value - background));
    }
    return clearance;
}

float Classification::surface_threshold() const {
    return clamp(static_cast<float>(level_scale().place(surface_value())), 0.0F, 1.0F);
}

void Classification::refresh() {
    colours_.refresh();
    automatic_.follow(colours_.summary(), window_scale(), colours_.map() == ColourMap::diverging, is_scan_);
    if (is_solid_) find_inside();
    TableInputs inputs;
    if (is_automatic_) inputs.automatic = automatic_;
    if (is_solid_) inputs.surface_threshold = surface_threshold();
    if (const AxisScale levels = level_scale(); levels.range != colours_.window())
        inputs.window_in_levels = {levels.place(colours_.window().low), levels.place(colours_.window().high)};
    if (filled_for_ == inputs) return;
    fill_table();
    filled_for_ = inputs;
    ++version_;
}

void Classification::fill_table() {
    if (is_automatic_) transfer_ = automatic_transfer();
    if (!is_solid_) {
        return table_.fill([&](float level) { return colours_.colour_at(level); },
                           [&](float level) { return transfer_.at(level).opacity; });
    }
    const AxisScale levels = level_scale(), window = window_scale();
    const auto colour_at = [&](float level) {
        const float place =
            levels.range == window.range ? level : static_cast<float>(window.place(levels.value_at(level)));
        return plain_colour_.value_or(colours_.colour_at(clamp(place, 0.0F, 1.0F)));
    };
    table_.fill_solid(colour_at, surface_threshold());
}

}  // namespace warpglass::volume
