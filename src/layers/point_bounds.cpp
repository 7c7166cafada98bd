#include "layers/point_bounds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/input_error.hpp"
#include "state/parameter_lists.hpp"
#include "views/legend/ticks.hpp"

namespace warpglass {
namespace {

// A frame needs no more rows than this, and reading a billion three more times would cost more than drawing them.
constexpr std::int64_t max_rows = 1 << 22;

std::optional<Box> parse_box(const std::string& text) {
    std::vector<double> ends = parse_number_list(text).value_or(std::vector<double>{});
    if (ends.size() == 4) ends.resize(6);
    const auto is_near = [](double end) { return std::abs(end) < 1e300; };
    if (ends.size() != 6 || ends[0] > ends[1] || ends[2] > ends[3] || ends[4] > ends[5] ||
        !std::ranges::all_of(ends, is_near))
        return std::nullopt;
    return Box{{{ends[0], ends[1]}, {ends[2], ends[3]}, {ends[4], ends[5]}}};
}

std::string checked_bounds(const std::string& text) {
    if (text == "auto" || parse_box(text)) return text;
    throw InputError("bounds cannot be '" + text +
                     "': it must be auto, or X0,X1,Y0,Y1[,Z0,Z1] with the lesser of each pair first");
}

}  // namespace

Parameter bounds_parameter() {
    return {
        .key = keys::bounds,
        .label = "Bounds",
        .kind = Parameter::Kind::text,
        .initial = "auto",
        .choices = {{"auto"}},
        .normalise = checked_bounds,
        .section = Parameter::Section::camera,
        .help =
            "The box that the camera frames, as X0,X1,Y0,Y1,Z0,Z1. auto follows the data, and leaves out outliers."};
}

PointBounds::PointBounds(const ViewContext& context)
    : stream_(context.stream),
      warn_(context.warn),
      axes_{ValueWindow(without_notices(context)), ValueWindow(without_notices(context)),
            ValueWindow(without_notices(context))} {}

void PointBounds::update(const Settings& settings) {
    given_ = parse_box(settings[keys::bounds]);
}

void PointBounds::show(const ArrayView& positions) {
    positions_ = positions;
    step_ = divide_up(positions.shape[0], max_rows) | 1;  // An even step would miss whole columns of many grids.
    const ArrayView rows = positions.slice(0, 0, divide_up(positions.shape[0], step_), step_);
    for (int axis = 0; axis < rows.shape[1]; ++axis) axes_.at(axis).show(rows.select(1, axis));
}

void PointBounds::start_scans() {
    for (int axis = 0; axis < positions_.shape[1]; ++axis) axes_.at(axis).start_scans();
}

void PointBounds::refresh() {
    for (int axis = 0; axis < positions_.shape[1]; ++axis) axes_.at(axis).refresh();
    give_notices();
}

bool PointBounds::is_settled() const {
    return std::all_of(axes_.begin(), axes_.begin() + positions_.shape[1], std::mem_fn(&ValueWindow::is_settled));
}

Box PointBounds::box() const {
    return given_.value_or(
        Box{axes_[0].range(), axes_[1].range(), positions_.shape[1] > 2 ? axes_[2].range() : Interval{0, 0}});
}

std::int64_t PointBounds::not_finite() const {
    std::int64_t count = 0;
    for (int axis = 0; axis < positions_.shape[1]; ++axis) count += step_ * axes_.at(axis).summary().not_finite();
    return count;
}

void PointBounds::give_notices() {
    if (not_finite() > 0 && !std::exchange(has_told_of_not_finite_, true))
        warn_(fmt::format("points with a coordinate that is not finite are not drawn: there are {}{} such coordinates",
                          step_ > 1 ? "about " : "", count_text(not_finite())));
    for (int axis = 0; !given_ && axis < positions_.shape[1]; ++axis) {
        const ValueSummary& summary = axes_.at(axis).summary();
        if (summary.below_usual + summary.above_usual == 0 || std::exchange(has_told_of_outliers_, true)) continue;
        warn_(
            fmt::format("the camera leaves out points far from the rest, whose {} goes from {:.7g} to {:.7g}: set "
                        "bounds to take them in",
                        "xyz"[axis], summary.extremes.low, summary.extremes.high));
    }
}

std::vector<Stat> PointBounds::stats() const {
    ValueScanner scanner(stream_);
    std::array<double, 3> least{}, greatest{};
    std::int64_t not_finite = 0;
    for (int axis = 0; axis < positions_.shape[1]; ++axis) {
        const ValueSummary summary = scanner.scan_now(positions_.select(1, axis));
        least.at(axis) = summary.finite > 0 ? summary.extremes.low : NAN;
        greatest.at(axis) = summary.finite > 0 ? summary.extremes.high : NAN;
        not_finite += summary.not_finite();
    }
    return {{"min", "Min", least}, {"max", "Max", greatest}, {"not_finite", "Not finite", not_finite}};
}

std::vector<Stat> PointBounds::readout() const {
    std::string extent;
    for (int axis = 0; axis < positions_.shape[1]; ++axis)
        extent += (axis == 0 ? "" : " × ") + label_text(axes_.at(axis).summary().extremes.width(), 3);
    std::vector<Stat> stats{{"extent", "Extent", extent}};
    if (not_finite() > 0) stats.push_back({"not_finite", "Coordinates not finite", not_finite()});
    return stats;
}

}  // namespace warpglass
