#include "layers/curve/histogram_layer.hpp"

#include <fmt/format.h>

#include <numeric>

#include "core/input_error.hpp"
#include "kernels/plot/curves.hpp"
#include "layers/parameters.hpp"
#include "state/parameter_lists.hpp"
#include "views/colour/plain_colour.hpp"

namespace warpglass {
namespace {

constexpr Key<int> bins_key{"bins"};

std::span<const unsigned> bins_of(const BinCounts& counts) {
    return std::span(counts.of[0]).first(counts.bins);
}

double edge_of(const BinCounts& counts, int bin) {
    return std::lerp(counts.range.low, counts.range.high, static_cast<double>(bin) / counts.bins);
}

}  // namespace

std::vector<Parameter> histogram_parameters() {
    const Parameter bins{.key = bins_key,
                         .label = "Bins",
                         .kind = Parameter::Kind::integer,
                         .initial = "0",
                         .min = 0,
                         .max = BinCounts::max_bins,
                         .help = "Of equal width, from Low to High. 0 suits the values."};
    std::vector<Parameter> all = joined({{bins, plain_colour_parameter(), opacity_parameter()},
                                         window_parameters(),
                                         plane_camera_parameters(),
                                         legend_parameters(true)});
    parameter_in(all, keys::log_scale.name).help = "Gives each power of ten of the counts the same height.";
    parameter_in(all, keys::camera.name).help =
        "auto and fit show every bin. Numbers are the FIRST,LAST value in view.";
    return all;
}

HistogramLayer::HistogramLayer(const ViewContext& context, const Settings& settings)
    : context_(context), settings_(settings), values_(context), query_(context.stream) {
    update(settings);
}

void HistogramLayer::show(const LayerData& data) {
    data.array.require_readable_on(context_.stream.device().index());
    if (data.array.count() > UINT32_MAX)
        throw InputError(
            fmt::format("{} values are too many for a histogram: the limit is {}", data.array.count(), UINT32_MAX));
    array_ = data.array;
    values_.show(array_);
    query_.invalidate();
}

void HistogramLayer::update(const Settings& settings) {
    settings_ = settings;
    Settings linear = settings;
    linear.adopt(keys::log_scale.name, false);
    values_.update(linear);
}

void HistogramLayer::set_company(const Company& company, const PageStyle& style) {
    company_ = company;
    if (!company.is_shared) values_.widen(std::nullopt);
    is_on_light_ = style.is_light();
}

Vec3 HistogramLayer::colour() const {
    return plain_colour(settings_).value_or(plot::curve_colour(company_.first_colour, is_on_light_));
}

std::pair<Interval, int> HistogramLayer::wanted_bins() const {
    const Interval window = values_.window();
    Interval range{std::min(window.low, window.high), std::max(window.low, window.high)};
    if (!(range.width() > 0))
        range = {range.low - 0.5 - std::abs(range.low) * 1e-9, range.high + 0.5 + std::abs(range.low) * 1e-9};
    if (settings_[bins_key] > 0) return {range, settings_[bins_key]};
    const double usual =
        company_.is_shared ? 60 : std::clamp(2 * std::cbrt(static_cast<double>(array_.count())), 10.0, 100.0);
    if (!is_integer(array_.type) || range.width() > 1e9) return {range, static_cast<int>(usual)};
    // Each bin must hold as many whole numbers as the next, or they would look like a comb.
    const double first = std::ceil(range.low), numbers = std::max(std::floor(range.high) - first + 1, 1.0);
    const double each = std::ceil(numbers / (numbers <= 128 ? numbers : usual)), bins = std::ceil(numbers / each);
    return {{first - 0.5, first - 0.5 + bins * each}, static_cast<int>(bins)};
}

void HistogramLayer::refresh(const Viewpoint& /*viewpoint*/) {
    values_.refresh();
    const std::pair wanted = wanted_bins();
    if (std::exchange(wanted_, wanted) != wanted) query_.invalidate();
    if (query_.is_due()) {
        query_.request(array_, wanted.first, wanted.second);
        if (!context_.is_interactive || !counts_) context_.stream.synchronize();
    }
    counts_ = query_.latest();
}

Framing HistogramLayer::framing() const {
    const bool is_logarithmic = settings_[keys::log_scale];
    const double highest = counts_ ? std::max(std::ranges::max(bins_of(*counts_)), 1U) : 1;
    return PlotFraming{.steps = counts_ ? counts_->range : Interval{},
                       .values = {{is_logarithmic ? 0.5 : 0, highest}, is_logarithmic},
                       .min_positive = 0.5,
                       .are_bins = true};
}

std::string HistogramLayer::note() const {
    if (!counts_ || !is_still()) return "";
    const std::int64_t outside =
        values_.summary().finite - std::accumulate(counts_->of[0], counts_->of[0] + counts_->bins, std::int64_t{0});
    return outside > 0 ? count_text(outside) + " outside the bins" : "";
}

void HistogramLayer::annotate(Overlay& overlay, const Viewpoint& viewpoint) {
    if (!counts_) return;
    const Rect area = viewpoint.viewport;
    const auto share = [](double place) { return static_cast<float>(std::clamp(place, 0.0, 1.0)); };
    const auto x_of = [&](int edge) {
        return std::round(area.left + area.width() * share(AxisScale{viewpoint.steps}.place(edge_of(*counts_, edge))));
    };
    const float thin = overlay.hairline(), opacity = settings_[keys::opacity];
    for (int bin = 0; bin < counts_->bins; ++bin) {
        const unsigned count = counts_->of[0][bin];
        if (count == 0) continue;
        // A count of one stays in sight beside a million.
        const float top = std::min(std::round(area.bottom - area.height() * share(viewpoint.values.place(count))),
                                   area.bottom - thin);
        overlay.fill({x_of(bin), top, x_of(bin + 1), area.bottom},
                     ink_of(colour(), opacity * (company_.is_shared ? 0.4F : 0.6F)));
        overlay.fill({x_of(bin), top, x_of(bin + 1), std::min(top + 2 * thin, area.bottom)}, ink_of(colour(), opacity));
    }
}

std::vector<Stat> HistogramLayer::stats() {
    std::vector<Stat> stats{{"values", "Values", array_.count()}};
    append(stats, summary_stats(values_.exact_summary()));
    return stats;
}

std::vector<Stat> HistogramLayer::readout() {
    std::vector<Stat> stats{{"values", "Values", array_.count()}};
    append(stats, values_.readout());
    return stats;
}

std::vector<Stat> HistogramLayer::probe(const Viewpoint& viewpoint) {
    if (!counts_) return {};
    const Rect area = viewpoint.viewport;
    const double value = AxisScale{viewpoint.steps}.value_at((viewpoint.pointer.value().x - area.left) / area.width());
    const double place = AxisScale{counts_->range}.place(value);
    if (!(place >= 0 && place < 1)) return {};
    const auto bin = static_cast<int>(place * counts_->bins);
    return {{"bin", "Bin", label_text(edge_of(*counts_, bin)) + " to " + label_text(edge_of(*counts_, bin + 1))},
            {"value", "Count", std::int64_t{counts_->of[0][bin]}}};
}

}  // namespace warpglass
