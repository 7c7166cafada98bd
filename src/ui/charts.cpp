#include <fmt/format.h>

#include "ui/panels.hpp"
#include "ui/theme.hpp"

namespace warpglass::ui {
namespace {

void draw_stage_key(const std::vector<Stage>& stages) {
    wrapped(bench::ranking_key, colours::muted, Font::small);
    const FontScope font(Font::small);
    ImVec2 at = ImGui::GetCursorScreenPos();
    const float side = ImGui::GetTextLineHeight();
    ImGui::Dummy({0, side});
    for (const Stage stage : stages) {
        ImGui::GetWindowDrawList()->AddRectFilled({at.x, at.y + side * 0.15F},
                                                  {at.x + side * 0.7F, at.y + side * 0.85F},
                                                  packed(bench::colour_of_stage(stage)));
        label_at({at.x + side, at.y}, {0, 0}, name_of(stage), packed(colours::muted), Font::small);
        at.x += 2 * side + ImGui::CalcTextSize(name_of(stage)).x;
    }
}

// The frame time with its interval, over the stack of stages. `corner` and `size` give the box that both share.
void draw_row_bars(const bench::Ranking& ranking, const bench::Row& row, ImVec2 corner, ImVec2 size) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const auto x = [&](double ms) { return corner.x + static_cast<float>(ms / ranking.full_scale_ms) * size.x; };
    const float height = size.y * 0.45F;
    const float middle = corner.y + height / 2;
    list.AddRectFilled(corner, {x(row.ms), corner.y + height}, packed(bench::colour_of_mode(row.mode)));
    const float low = x(row.ms_low()), high = x(row.ms_high());
    list.AddLine({low, middle}, {high, middle}, IM_COL32_WHITE);
    for (const float end : {low, high}) list.AddLine({end, corner.y}, {end, corner.y + height}, IM_COL32_WHITE);
    if (row.stages)
        draw_stage_stack(*row.stages, ranking.full_scale_ms, {corner.x, corner.y + size.y - height}, {size.x, height});
}

}  // namespace

void draw_line_chart(const LineChart& chart, ImVec2 size) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::Dummy(size);
    const auto on_screen = [&](glm::vec2 pixel) { return ImVec2(corner.x + pixel.x, corner.y + pixel.y); };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(on_screen({chart.area.left, chart.area.top}), on_screen({chart.area.right, chart.area.bottom}),
                       packed(colours::well), em(0.25F));
    for (const LineChart::Line& line : chart.lines) {
        // ImGui's lines have no round ends, and are moved by half a pixel.
        if (line.from == line.to) list.AddCircleFilled(on_screen(line.from + 0.5F), line.width / 2, packed(line.rgb));
        list.AddLine(on_screen(line.from), on_screen(line.to), packed(line.rgb), line.width);
    }
    for (const auto& [at, anchor, words] : chart.labels)
        label_at(on_screen(at), {anchor.x, anchor.y}, words, packed(colours::muted), Font::small);
}

void draw_stage_stack(const StageTimes& stages, double full_scale_ms, ImVec2 corner, ImVec2 size) {
    for (const Stage stage : all_stages) {
        const float right = corner.x + static_cast<float>(stages[stage] / full_scale_ms) * size.x;
        ImGui::GetWindowDrawList()->AddRectFilled(corner, {right, corner.y + size.y},
                                                  packed(bench::colour_of_stage(stage)));
        corner.x = right;
    }
}

void draw_figure_chart(const std::vector<std::int64_t>& steps, std::span<const std::vector<double>> curves, ImVec2 size,
                       const std::string& step_name) {
    constexpr std::array<std::uint32_t, 4> of_channels{0xf0605a, 0x58c878, 0x5aa0f0, 0xc0c0c0};
    std::vector<double> values;
    for (const std::vector<double>& curve : curves) values.insert(values.end(), curve.begin(), curve.end());
    const Interval step_range{static_cast<double>(steps.front()),
                              static_cast<double>(std::max(steps.back(), steps.front() + 1))};
    const AxisScale across{.range = step_range, .counts = true}, up{padded_range(values)};
    LineChart chart({em(4.5F), em(1.2F), size.x - em(1.5F), size.y - em(1.4F)}, em(), across, up);
    const Ticks columns = ticks_for(across, std::max(2, static_cast<int>(size.x / em(5.5F))));
    chart.add_grid(columns, ticks_for(up, std::max(3, static_cast<int>(size.y / em(2.6F)))));
    chart.labels.push_back({{0, chart.area.bottom + em(0.3F)}, {0, 0}, step_name + ' ' + columns.offset});
    std::vector<glm::dvec2> points(steps.size());
    for (std::size_t curve = 0; curve < curves.size(); ++curve) {
        for (std::size_t row = 0; row < steps.size(); ++row) points[row] = {steps[row], curves[curve][row]};
        chart.add_curve(points, curves.size() == 1 ? colours::accent : of_channels.at(curve));
    }
    draw_line_chart(chart, size);
}

void draw_size_chart(const bench::SizeChart& chart) {
    text("Frame time: " + chart.title, colours::text, Font::bold);
    for (const bench::Series& series : chart.series) {
        ImGui::SameLine(0, em());
        text(series.mode, bench::colour_of_mode(series.mode));
    }
    const ImVec2 size{ImGui::GetContentRegionAvail().x, em(15)};
    draw_line_chart(chart.lay_out({size.x, size.y}, em()), size);
    draw_ranking(chart.largest);
}

void draw_ranking(const bench::Ranking& ranking) {
    text(ranking.title, colours::text, Font::bold);
    draw_stage_key(ranking.stages);
    const FontScope font(Font::regular);
    float caption_width = 0;
    for (const bench::Row* row : ranking.rows)
        caption_width = std::max(caption_width, ImGui::CalcTextSize(ranking.caption(*row).c_str()).x);
    for (const bench::Row* row : ranking.rows) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const ImVec2 size{ImGui::GetContentRegionAvail().x, em(1.6F)};
        ImGui::Dummy(size);
        const float start = corner.x + em(5.5F);
        const float width = std::max(em(2), size.x - em(6.3F) - caption_width);
        const float middle = corner.y + size.y / 2;
        label_at({corner.x, middle}, {0, 0.5F}, row->mode, packed(colours::text));
        draw_row_bars(ranking, *row, {start, corner.y}, {width, size.y});
        label_at({start + width + em(0.8F), middle}, {0, 0.5F}, ranking.caption(*row),
                 packed(ranking.is_fastest(*row) ? colours::text : colours::muted));
    }
    ImGui::Spacing();
}

void draw_histogram(const Histogram& histogram, ImVec2 size) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    float highest = 1;
    for (const Histogram::Series& series : histogram.series) {
        for (const float count : series.counts) highest = std::max(highest, count);
    }
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const float opacity = histogram.series.size() == 1 ? 0.9F : 0.55F;
    for (const auto& [rgb, counts] : histogram.series) {
        const ImU32 ink = ImGui::GetColorU32({rgb[0], rgb[1], rgb[2], opacity});
        const float step = size.x / static_cast<float>(counts.size());
        float left = corner.x;
        for (const float count : counts) {
            // On a square root, so that one tall bin does not flatten the rest.
            const float top = corner.y + size.y * (1 - std::sqrt(count / highest));
            canvas.AddRectFilled({left, top}, {left + step, corner.y + size.y}, ink);
            left += step;
        }
    }
    ImGui::Dummy(size);
    const FontScope small(Font::small);
    const std::string high = fmt::format("{:.5g}", histogram.high);
    text(fmt::format("{:.5g}", histogram.low), colours::muted, Font::small);
    ImGui::SameLine(ImGui::GetCursorPosX() + size.x - ImGui::CalcTextSize(high.c_str()).x);
    text(high, colours::muted, Font::small);
}

}  // namespace warpglass::ui
