#include "views/legend/line_chart.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>

namespace warpglass {

Interval padded_range(std::span<const double> values) {
    Interval range{INFINITY, -INFINITY};
    for (const double value : values) {
        if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
    }
    if (range.low > range.high) return {0, 1};
    const double margin = range.width() > 0 ? range.width() / 16 : range.high == 0 ? 1 : std::abs(range.high) / 16;
    return {range.low - margin, range.high + margin};
}

glm::vec2 LineChart::pixel_of(glm::dvec2 point) const {
    const auto place = [](const AxisScale& axis, double value) {
        return static_cast<float>(axis.place(std::clamp(value, axis.range.low, axis.range.high)));
    };
    return {std::lerp(area.left, area.right, place(across_, point.x)),
            std::lerp(area.bottom, area.top, place(up_, point.y))};
}

void LineChart::add_grid(const Ticks& columns, const Ticks& rows) {
    constexpr std::uint32_t grid_colour = 0x2a313e;
    labels.push_back({{area.left, area.top - 0.2F * em_}, {0, 1}, rows.offset});
    for (const auto& [value, words] : rows.ticks) {
        if (words.empty()) continue;
        const float y = std::round(pixel_of({across_.range.low, value}).y);
        lines.push_back({{area.left, y}, {area.right, y}, 1, grid_colour});
        labels.push_back({{area.left - 0.4F * em_, y}, {1, 0.5F}, words});
    }
    float labelled_to = -INFINITY;
    for (const auto& [value, words] : columns.ticks) {
        add_mark(value, grid_colour);
        // In a narrow chart the labels would run into each other. A digit is about half an em wide.
        const float x = lines.back().from.x, reach = 0.25F * em_ * static_cast<float>(words.size());
        if (x - reach < labelled_to) continue;
        labelled_to = x + reach;
        labels.push_back({{x, area.bottom + 0.3F * em_}, {0.5F, 0}, words});
    }
}

void LineChart::add_curve(std::span<const glm::dvec2> points, std::uint32_t rgb) {
    const float width = 0.12F * em_;
    std::optional<glm::vec2> last;
    for (const glm::dvec2 point : points) {
        const std::optional<glm::vec2> pixel = std::isfinite(point.y) ? std::optional(pixel_of(point)) : std::nullopt;
        if (pixel && last && std::abs(pixel->x - lines.back().from.x) < 1) {
            // Points within one column of pixels become one line between their extremes, so that no spike is lost.
            Line& line = lines.back();
            std::tie(line.from.y, line.to.y) = std::minmax({line.from.y, line.to.y, pixel->y});
            line.to.x = pixel->x;
        } else if (pixel) {
            lines.push_back({last.value_or(*pixel), *pixel, width, rgb});
        }
        last = pixel;
    }
}

void LineChart::add_error_bar(glm::dvec2 point, Interval error, std::uint32_t rgb, std::string hint) {
    const glm::vec2 low = pixel_of({point.x, error.low}), high = pixel_of({point.x, error.high}), cap{0.3F * em_, 0};
    lines.push_back({low, high, 1, rgb});
    for (const glm::vec2 end : {low, high}) lines.push_back({end - cap, end + cap, 1, rgb});
    lines.push_back({pixel_of(point), pixel_of(point), 0.4F * em_, rgb, std::move(hint)});
}

void LineChart::add_mark(double x, std::uint32_t rgb, std::string caption) {
    const float column = std::round(pixel_of({x, up_.range.low}).x);
    lines.push_back({{column, area.top}, {column, area.bottom}, 1, rgb});
    if (!caption.empty()) labels.push_back({{column, area.top - 0.2F * em_}, {0, 1}, std::move(caption)});
}

}  // namespace warpglass
