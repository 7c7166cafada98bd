#include <algorithm>
#include <cmath>

#include "ui/panels.hpp"
#include "views/legend/ticks.hpp"

namespace warpglass::ui {
namespace {

// A constant gets some room on both sides.
Interval extent_of_figures(const std::vector<double>& values) {
    Interval extent{INFINITY, -INFINITY};
    for (const double value : values) {
        if (std::isfinite(value)) extent = {std::min(extent.low, value), std::max(extent.high, value)};
    }
    if (extent.low > extent.high) return {0, 1};
    const double margin = extent.width() > 0 ? extent.width() / 20 : extent.high == 0 ? 1 : std::abs(extent.high) / 10;
    return {extent.low - margin, extent.high + margin};
}

}  // namespace

void draw_figure_chart(const std::vector<std::int64_t>& steps, const std::vector<double>& values, ImVec2 size,
                       const std::string& step_name) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::Dummy(size);
    const ImVec2 low{corner.x + em(4.5F), corner.y + size.y - em(1.4F)},
        high{corner.x + size.x - em(1.5F), corner.y + em(1.2F)};
    const AxisScale across{
        {static_cast<double>(steps.front()), static_cast<double>(std::max(steps.back(), steps.front() + 1))},
        false,
        true};
    const AxisScale up{extent_of_figures(values)};
    const auto x_of = [&](double step) { return std::lerp(low.x, high.x, static_cast<float>(across.place(step))); };
    const auto y_of = [&](double value) { return std::lerp(low.y, high.y, static_cast<float>(up.place(value))); };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({low.x, high.y}, {high.x, low.y}, packed(colours::well));

    // The font has no true minus sign.
    const auto label = [](ImVec2 at, ImVec2 anchor, std::string words) {
        for (std::size_t sign = 0; (sign = words.find("\u2212")) != words.npos;) words.replace(sign, 3, "-");
        label_at(at, anchor, words, packed(colours::muted), Font::small);
    };
    const Ticks rows = ticks_for(up, std::max(3, static_cast<int>(size.y / em(2.6F))));
    label({low.x, high.y}, {0, 1}, rows.offset);
    for (const auto& [value, words] : rows.ticks) {
        if (words.empty()) continue;
        list.AddLine({low.x, y_of(value)}, {high.x, y_of(value)}, packed(colours::line));
        label({low.x - em(0.4F), y_of(value)}, {1, 0.5F}, words);
    }
    const Ticks columns = ticks_for(across, std::max(2, static_cast<int>(size.x / em(5.5F))));
    label({corner.x, low.y + em(0.3F)}, {0, 0}, step_name + ' ' + columns.offset);
    for (const auto& [value, words] : columns.ticks) label({x_of(value), low.y + em(0.3F)}, {0.5F, 0}, words);

    // Each column of pixels keeps its extremes, so that no spike is lost.
    std::vector<ImVec2> line;
    for (std::size_t row = 0; row < steps.size(); ++row) {
        if (!std::isfinite(values[row])) continue;
        const ImVec2 point{std::round(x_of(static_cast<double>(steps[row]))), y_of(values[row])};
        if (line.size() < 2 || line.end()[-2].x != point.x) {
            line.push_back(point);
            continue;
        }
        const auto [top, bottom] = std::minmax({line.end()[-2].y, line.back().y, point.y});
        line.end()[-2].y = top;
        line.back().y = bottom;
    }
    for (std::size_t i = 1; i < line.size(); ++i) list.AddLine(line[i - 1], line[i], packed(colours::accent), em(0.1F));
}

}  // namespace warpglass::ui
