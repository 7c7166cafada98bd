#include "views/colour/value_window.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "views/legend/ticks.hpp"

namespace warpglass {
namespace {

constexpr double default_decades = 6;  // of a logarithmic window whose low end is not positive

// A constant still needs a window with some width.
Interval with_width(Interval range, bool is_logarithmic) {
    if (range.width() > 0) return range;
    if (is_logarithmic) return {range.low / 10, std::min(range.high * 10, 1e307)};
    return range.high == 0 ? Interval{0, 1} : Interval{std::min(range.low, 0.0), std::max(range.high, 0.0)};
}

// Where no value lies on the open side of that end, the window still needs some width.
Interval with_one_end(Interval range, double end, bool is_low) {
    const double width = end == 0 ? 1 : std::abs(end) / 2;
    if (is_low) return {end, range.high > end ? range.high : end + width};
    return {range.low < end ? range.low : end - width, end};
}

Interval made_positive(Interval range) {
    const double top = std::max(range.low, range.high) > 0 ? std::max(range.low, range.high) : 1;
    const double floor = std::max(top * std::pow(10, -default_decades), 1e-307);
    if (range.low <= 0 && range.high <= 0) return {floor, top};
    return {range.low > 0 ? range.low : floor, range.high > 0 ? range.high : floor};
}

}  // namespace

std::vector<Parameter> window_parameters(Interval initial) {
    const auto end = [&](Key<double> key, const char* label, double value, const char* help) -> Parameter {
        return {.key = key,
                .label = label,
                .initial = to_text(value),
                .min = initial.low - initial.width() / 2,
                .max = initial.high + initial.width() / 2,
                .open_ended = true,
                .implies = {{keys::window, "locked"}},
                .keeps = {keys::low, keys::high},
                .section = Parameter::Section::colour,
                .help = help};
    };
    return {{.key = keys::window,
             .label = "Range",
             .kind = Parameter::Kind::choice,
             .initial = "auto",
             .choices = {{"auto"}, {"full"}, {"trimmed"}, {"locked"}, {"from-low"}, {"to-high"}},
             .keeps = {keys::low, keys::high},
             .section = Parameter::Section::colour,
             .help = "auto follows the values and leaves out outliers. full keeps them in, and trimmed only the middle "
                     "98%. locked holds Low and High. "
                     "from-low and to-high hold one of them."},
            end(keys::low, "Low", initial.low, "The value at the bottom of the scale. Setting it locks the range."),
            end(keys::high, "High", initial.high, "The value at the top of the scale. Setting it locks the range."),
            {.key = keys::log_scale,
             .label = "Log scale",
             .kind = Parameter::Kind::toggle,
             .initial = "false",
             .section = Parameter::Section::colour,
             .help = "Gives each power of ten the same share of the scale. What is not positive lies below it."}};
}

std::vector<Stat> summary_stats(const ValueSummary& summary) {
    const Interval extremes = summary.finite > 0 ? summary.extremes : Interval{NAN, NAN};
    return {{"min", "Min", extremes.low},
            {"max", "Max", extremes.high},
            {"sum", "Sum", summary.sum},
            {"not_finite", "Not finite", summary.not_finite()}};
}

ViewContext without_notices(ViewContext context) {
    context.warn = [](const std::string&) {};
    return context;
}

ValueWindow::ValueWindow(const ViewContext& context)
    : stream_(context.stream),
      is_interactive_(context.is_interactive),
      warn_(context.warn),
      scanner_(context.stream, context.launches),
      histogram_(context.stream) {}

void ValueWindow::update(const Settings& settings) {
    const auto mode = settings.choice<Mode>(keys::window.name);
    if (mode == Mode::trimmed && mode_ != mode) {
        if (!middle_) middle_.emplace(stream_);
        has_summary_ = false;
        is_stale_ = static_cast<bool>(values_.array);
    }
    const bool starts_afresh = mode != mode_ || settings[keys::log_scale] != is_logarithmic_;
    mode_ = mode;
    is_logarithmic_ = settings[keys::log_scale];
    locked_ = {settings[keys::low], settings[keys::high]};
    if (!starts_afresh) return;
    steady_.reset();
    if (has_summary_) adopt(summary_);
}

void ValueWindow::report(ParameterReport& report) const {
    if (is_automatic()) {
        report.value(keys::low, window().low);
        report.value(keys::high, window().high);
    }
    if (!has_summary_) return;
    const Interval values = with_width(keeps_outliers() ? summary_.extremes : summary_.usual, false);
    const double margin = values.width() / 4;
    for (const Key<double> key : {keys::low, keys::high})
        report.span(key, values.low < 0 ? values.low - margin : std::max(values.low - margin, 0.0),
                    values.high + margin);
}

void ValueWindow::show(const Scalars& values) {
    values_ = values;
    ++version_;
    is_stale_ = true;
}

void ValueWindow::lock(Interval window, bool is_logarithmic) {
    mode_ = Mode::locked;
    locked_ = window;
    is_logarithmic_ = is_logarithmic;
}

void ValueWindow::forget() {
    has_summary_ = false;
    steady_.reset();
}

void ValueWindow::set_patience(int patience) {
    if (std::exchange(patience_, patience) != 0 && patience == 0 && has_summary_) follow_summary();
}

void ValueWindow::set_is_colour(bool is_colour) {
    constexpr std::int64_t samples = 1024;
    if (is_colour && !middle_of_colours_) middle_of_colours_.emplace(stream_, samples);
    if (std::exchange(is_colour_, is_colour) != is_colour) colour_range_.reset();
}

std::optional<Interval> ValueWindow::usual_colour_range() const {
    constexpr double overshoot = 0.15, darkest_of_255 = 16;
    const ElementType type = values_.array.type;
    if (type == ElementType::uint8 || type == ElementType::boolean)
        return Interval{0, type == ElementType::uint8 ? 255.0 : 1.0};
    const Interval extremes = summary_.extremes, middle = middle_of_colours_.value().result();
    const double white = is_integer(type) || summary_.usual.high > darkest_of_255 ? 255 : 1;
    const bool fits = middle.high <= white * (1 + overshoot) && middle.low >= -overshoot * middle.high &&
                      summary_.usual.high <= darkest_of_255 * white && (extremes.low >= 0 || middle.high > 0);
    return fits ? std::optional(Interval{0, white}) : std::nullopt;
}

std::string ValueWindow::note() const {
    if (!is_colour_ || colour_range_ || mode_ != Mode::automatic || summary_.finite == 0) return "";
    return fmt::format("stretched from {} to {}", label_text(window().low, 3), label_text(window().high, 3));
}

void ValueWindow::request_scan() {
    // It goes first, so that its samples are there when the scan's result is.
    if (mode_ == Mode::trimmed) middle_.value().request(values_);
    if (is_colour_ && values_.array.type != ElementType::uint8) middle_of_colours_.value().request(values_);
    scanner_.request(values_);
    is_stale_ = false;
    is_scanning_ = true;
}

void ValueWindow::start_scans() {
    if (is_stale_ && must_be_exact()) request_scan();
}

bool ValueWindow::refresh() {
    if (!is_settled() && must_be_exact()) {
        exact_summary();
        return true;
    }
    const std::optional<ValueSummary> arrived = scanner_.take();
    if (arrived) {
        is_scanning_ = false;
        adopt(*arrived);
    }
    if (is_stale_ && !is_scanning_) request_scan();
    return arrived.has_value();
}

const ValueSummary& ValueWindow::exact_summary() {
    if (is_stale_) request_scan();
    if (std::exchange(is_scanning_, false)) adopt(scanner_.wait());
    return summary_;
}

void ValueWindow::adopt(const ValueSummary& summary) {
    summary_ = summary;
    has_summary_ = true;
    if (mode_ == Mode::trimmed) trimmed_ = middle_.value().result();
    if (is_colour_) colour_range_ = usual_colour_range();
    follow_summary();
    give_notices();
}

void ValueWindow::follow_summary() {
    if (summary_.finite > 0) steady_.follow(wanted_range(), is_logarithmic_, patience_);
}

Interval ValueWindow::wanted_range() const {
    constexpr double max_decades = 30;  // A float spans 76, and working values are floats.
    constexpr double reach = 1e307;
    const bool is_trimmed = mode_ == Mode::trimmed && trimmed_.width() > 0;
    Interval range = is_trimmed ? trimmed_ : keeps_outliers() ? summary_.extremes : summary_.usual;
    range = {std::clamp(range.low, -reach, reach), std::clamp(range.high, -reach, reach)};
    if (!is_logarithmic_) return range;
    // The gaps that mark outliers on a linear scale are ordinary on this one.
    if (!is_trimmed) range = {0, std::min(summary_.extremes.high, reach)};
    range.low = std::max({range.low, summary_.min_positive, range.high * std::pow(10, -max_decades)});
    return made_positive(range);
}

Interval ValueWindow::window() const {
    if (!is_automatic()) return is_logarithmic_ ? made_positive(locked_) : locked_;
    Interval range = steady_.range().value_or(is_logarithmic_ ? Interval{1, 1} : Interval{});
    if (shared_) range = hull_of(range, *shared_);
    if (mode_ == Mode::from_low || mode_ == Mode::to_high) {
        const Interval half =
            with_one_end(range, mode_ == Mode::from_low ? locked_.low : locked_.high, mode_ == Mode::from_low);
        return is_logarithmic_ ? made_positive(half) : half;
    }
    if (is_logarithmic_) return with_width(made_positive(range), true);
    if (colour_range_ && mode_ == Mode::automatic && !centres_on_zero_) return *colour_range_;
    if (nominal_ && !shared_ && mode_ == Mode::automatic && summary_.extremes.low >= nominal_->low &&
        summary_.extremes.high <= nominal_->high)
        return *nominal_;
    if (!centres_on_zero_) return with_width(range, false);
    const double reach = std::max(-range.low, range.high);
    return reach > 0 ? Interval{-reach, reach} : Interval{-1, 1};
}

std::int64_t ValueWindow::left_out() const {
    if (mode_ != Mode::automatic || is_logarithmic_) return 0;
    return (summary_.extremes.low < window().low ? summary_.below_usual : 0) +
           (summary_.extremes.high > window().high ? summary_.above_usual : 0);
}

// Each is given once, since live data would repeat it in every frame.
void ValueWindow::give_notices() {
    const auto counted = [](std::int64_t count) { return count_text(count) + (count == 1 ? " value" : " values"); };
    if (summary_.not_finite() > 0 && !std::exchange(has_told_of_not_finite_, true)) {
        warn_(fmt::format("{} not finite: {} NaN and {} infinite",
                          counted(summary_.not_finite()) + (summary_.not_finite() == 1 ? " is" : " are"),
                          count_text(summary_.nan), count_text(summary_.infinite)));
    }
    const Interval shown = window();
    std::string outliers;
    if (summary_.below_usual > 0 && summary_.extremes.low < shown.low)
        outliers = fmt::format("{} down to {:.7g}", counted(summary_.below_usual), summary_.extremes.low);
    if (summary_.above_usual > 0 && summary_.extremes.high > shown.high)
        outliers += fmt::format("{}{} up to {:.7g}", outliers.empty() ? "" : " and ", counted(summary_.above_usual),
                                summary_.extremes.high);
    if (mode_ == Mode::automatic && !is_logarithmic_ && !outliers.empty() &&
        !std::exchange(has_told_of_outliers_, true))
        warn_(fmt::format("the range leaves out {}, far from the rest: set window to full to take them in", outliers));
}

std::vector<Stat> ValueWindow::readout() const {
    const ValueSummary& summary = figures();
    std::vector<Stat> stats;
    if (summary.finite > 0)
        stats = {{"min", "Min", summary.extremes.low},
                 {"max", "Max", summary.extremes.high},
                 {"mean", "Mean", summary.mean()}};
    if (summary.nan > 0) stats.push_back({"nan", "NaN", summary.nan});
    if (summary.gaps > 0) stats.push_back({"masked", "Masked", summary.gaps});
    if (summary.infinite > 0) stats.push_back({"infinite", "Infinite", summary.infinite});
    return stats;
}

Histogram ValueWindow::histogram(std::span<const Scalars> channels) {
    if (!values_.array) return {};
    const std::tuple subject{version_, window(), is_logarithmic_};
    if (subject != counted_ && histogram_.is_idle()) {
        histogram_.request(channels.empty() ? std::span(&values_, 1) : channels, window(), is_logarithmic_);
        counted_ = subject;
    }
    const std::optional<ValueCounts>& counts = histogram_.latest();
    if (!counts) return {};
    Histogram histogram{{}, counts->window.low, counts->window.high};
    for (int series = 0; series < counts->series; ++series) {
        std::array<float, 3> colour{0.3F, 0.35F, 0.35F};
        colour.at(series) = 1;
        if (counts->series == 1) colour = {0.62F, 0.66F, 0.75F};
        histogram.series.push_back({colour, {counts->of[series], counts->of[series] + ValueCounts::bins}});
    }
    return histogram;
}

}  // namespace warpglass
