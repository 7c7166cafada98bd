#include "recording/figure_log.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "io/fields.hpp"

namespace warpglass {
namespace {

// A place or a size becomes three figures. A scene's own `step` gives way to ours.
std::vector<Stat> single_figures(const std::vector<Stat>& stats) {
    std::vector<Stat> figures;
    for (const Stat& stat : stats) {
        const auto add_parts = [&](const auto* parts) {
            for (int axis = 0; parts != nullptr && axis < 3; ++axis)
                figures.push_back({stat.key + '_' + "xyz"[axis], stat.label + ' ' + "xyz"[axis], parts -> at(axis),
                                   stat.unit, stat.age});
            return parts != nullptr;
        };
        if (!add_parts(std::get_if<std::array<double, 3>>(&stat.value)) &&
            !add_parts(std::get_if<std::array<std::int64_t, 3>>(&stat.value)) && stat.key != "step")
            figures.push_back(stat);
    }
    return figures;
}

std::string cell_of(const Value& value) {
    if (const double* real = std::get_if<double>(&value)) return std::isnan(*real) ? "" : fmt::to_string(*real);
    return std::holds_alternative<std::string>(value) ? io::csv_cell(to_text(value)) : to_text(value);
}

template <class T>
void keep_every_other(std::vector<T>& values) {
    std::size_t index = 0;
    std::erase_if(values, [&](const T& /*value*/) { return index++ % 2 == 1; });
}

}  // namespace

std::string FigureWriter::row(std::int64_t step, const std::vector<Stat>& stats) {
    const std::vector<Stat> figures = single_figures(stats);
    std::string text;
    if (keys_.empty()) {
        keys_ = {"step"};
        for (const Stat& figure : figures) keys_.push_back(figure.key);
        text = fmt::format("{}\n", fmt::join(keys_, ","));
    }
    text += std::to_string(step);
    for (const std::string& key : std::span(keys_).subspan(1)) {
        const auto figure = std::ranges::find(figures, key, &Stat::key);
        text += ',' + (figure == figures.end() ? "" : cell_of(figure->value));
    }
    return text + '\n';
}

void FigureLog::add(std::int64_t step, const std::vector<Stat>& stats) {
    if ((steps_.empty() || step > steps_.back()) && offered_++ % stride_ == 0) steps_.push_back(step);
    for (const Stat& figure : single_figures(stats)) {
        const std::optional<double> number = to_number(figure.value);
        if (!number) continue;
        const auto known = std::ranges::find(series_, figure.key, &Series::key);
        Series& series = known != series_.end() ? *known : series_.emplace_back(Series{figure.key, figure.label, {}});
        series.values.resize(steps_.size(), NAN);
        if (!figure.age) continue;
        const auto row = std::ranges::lower_bound(steps_, step - *figure.age);
        if (row == steps_.end() || *row != step - *figure.age) continue;
        double& cell = series.values[row - steps_.begin()];
        if (std::isnan(cell)) cell = *number;
    }
    for (Series& series : series_) series.values.resize(steps_.size(), NAN);
    if (steps_.size() < max_rows) return;
    keep_every_other(steps_);
    for (Series& series : series_) keep_every_other(series.values);
    stride_ *= 2;
}

std::string FigureLog::csv() const {
    FigureWriter writer;
    std::string text;
    for (std::size_t row = 0; row < steps_.size(); ++row) {
        std::vector<Stat> figures;
        figures.reserve(series_.size());
        for (const Series& series : series_) figures.push_back({series.key, {}, series.values[row]});
        text += writer.row(steps_[row], figures);
    }
    return text;
}

}  // namespace warpglass
