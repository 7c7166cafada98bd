#include <fmt/format.h>

#include "ui/panels.hpp"
#include "ui/theme.hpp"

namespace warpglass::ui {
namespace {

// `anchor` says which point of the text lies at `at`: (0, 0) is its top left and (1, 1) its bottom right.
void label(ImVec2 at, ImVec2 anchor, std::uint32_t rgb, const std::string& words) {
    const ImVec2 size = ImGui::CalcTextSize(words.c_str());
    ImGui::GetWindowDrawList()->AddText({at.x - anchor.x * size.x, at.y - anchor.y * size.y}, packed(rgb),
                                        words.c_str());
}

// A line with a cap across each end. `cap` reaches from an end to one tip of its cap.
void draw_interval(ImVec2 from, ImVec2 to, ImVec2 cap, ImU32 ink) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddLine(from, to, ink);
    for (const ImVec2 end : {from, to})
        list.AddLine({end.x - cap.x, end.y - cap.y}, {end.x + cap.x, end.y + cap.y}, ink);
}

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
        label({at.x + side, at.y}, {0, 0}, colours::muted, name_of(stage));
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
    draw_interval({x(row.ms_low()), middle}, {x(row.ms_high()), middle}, {0, height / 2}, IM_COL32_WHITE);
    if (!row.stages) return;
    double start = 0;
    for (const Stage stage : ranking.stages) {
        const double end = start + (*row.stages)[stage];
        list.AddRectFilled({x(start), corner.y + size.y - height}, {x(end), corner.y + size.y},
                           packed(bench::colour_of_stage(stage)));
        start = end;
    }
}

}  // namespace

void draw_size_chart(const bench::SizeChart& chart) {
    text("Frame time: " + chart.title, colours::text, Font::bold);
    for (const bench::Series& series : chart.series) {
        ImGui::SameLine(0, em());
        text(series.mode, bench::colour_of_mode(series.mode));
    }
    const FontScope font(Font::small);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{ImGui::GetContentRegionAvail().x, em(14)};
    ImGui::Dummy(size);
    const ImVec2 min{corner.x + em(3.4F), corner.y + size.y - em(1.5F)};
    const ImVec2 max{corner.x + size.x, corner.y};
    const auto x = [&](double bytes) { return min.x + static_cast<float>(chart.bytes.place(bytes)) * (max.x - min.x); };
    const auto y = [&](double ms) {
        return min.y + static_cast<float>(chart.milliseconds.place(ms)) * (max.y - min.y);
    };

    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({min.x, max.y}, {max.x, min.y}, packed(colours::well), em(0.25F));
    for (const bench::Axis::Tick& tick : chart.milliseconds.ticks) {
        list.AddLine({min.x, y(tick.value)}, {max.x, y(tick.value)}, packed(colours::line));
        label({min.x - em(0.4F), y(tick.value)}, {1, 0.5F}, colours::muted, tick.label);
    }
    float labelled_to = corner.x;
    for (const bench::Axis::Tick& tick : chart.bytes.ticks) {
        list.AddLine({x(tick.value), min.y}, {x(tick.value), max.y}, packed(colours::line));
        // In a narrow window the labels would run into each other.
        const float reach = ImGui::CalcTextSize(tick.label.c_str()).x / 2 + em(0.2F);
        if (x(tick.value) - reach < labelled_to) continue;
        labelled_to = x(tick.value) + reach;
        label({x(tick.value), min.y + em(0.2F)}, {0.5F, 0}, colours::muted, tick.label);
    }
    for (const bench::Crossover& crossover : chart.crossovers) {
        list.AddLine({x(crossover.bytes), min.y}, {x(crossover.bytes), max.y}, packed(colours::text, 0.6F));
        label({x(crossover.bytes) + em(0.3F), max.y + em(0.2F)}, {0, 0}, colours::text, crossover.caption() + " →");
    }
    for (const bench::Series& series : chart.series) {
        const ImU32 ink = packed(bench::colour_of_mode(series.mode));
        for (const bench::Row* row : series.rows) list.PathLineTo({x(row->bytes), y(row->ms)});
        list.PathStroke(ink, 0, em() / 8);
        for (const bench::Row* row : series.rows) {
            list.AddCircleFilled({x(row->bytes), y(row->ms)}, em(0.2F), ink);
            draw_interval({x(row->bytes), y(row->ms_low())}, {x(row->bytes), y(row->ms_high())}, {em(0.3F), 0}, ink);
        }
    }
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
        label({corner.x, middle}, {0, 0.5F}, colours::text, row->mode);
        draw_row_bars(ranking, *row, {start, corner.y}, {width, size.y});
        label({start + width + em(0.8F), middle}, {0, 0.5F}, ranking.is_fastest(*row) ? colours::text : colours::muted,
              ranking.caption(*row));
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
