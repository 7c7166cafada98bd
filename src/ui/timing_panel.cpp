#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "ui/panels.hpp"

namespace warpglass::ui {
namespace {

constexpr std::array<const char*, all_stages.size()> stage_meanings{
    "The simulation advances.",
    "OpenGL hands its buffers to CUDA.",
    "A kernel writes the vertices or pixels.",
    "The bytes travel to OpenGL, and the buffers are unmapped.",
    "OpenGL draws the scene.",
    "The panel, the swap, and any wait for vsync or the compositor."};

// A still scene may come to rest before any frame has been timed.
std::string measured_text(double value, int decimals) {
    return value > 0 ? fmt::format("{:.{}f}", value, decimals) : "–";
}

void draw_fps(const FrameHistory::Summary& summary, bool is_resting, Font font) {
    text(measured_text(summary.fps, 0), is_resting ? colours::muted : colours::text, font);
    if (is_resting)
        tooltip(
            "Nothing is changing, so the scene is seldom drawn. This was its last rate. Display > Always redraw keeps "
            "it going.");
}

void draw_rate(const FrameHistory::Summary& summary, bool is_resting) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float right = corner.x + ImGui::GetContentRegionAvail().x;
    draw_fps(summary, is_resting, Font::large);
    const ImVec2 end = ImGui::GetItemRectMax();
    label_at({end.x + em(0.4F), end.y - em(0.25F)}, {0, 1}, is_resting ? "FPS, now at rest" : "FPS",
             packed(colours::muted));
    label_at({right, corner.y + em(0.1F)}, {1, 0}, measured_text(summary.frame_ms, 2) + " ms", packed(colours::text));
    label_at({right, end.y - em(0.25F)}, {1, 1}, "1% low " + measured_text(summary.low_fps, 0) + " FPS",
             packed(colours::muted), Font::small);
}

void draw_graph(const std::deque<FrameHistory::Point>& points) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{ImGui::GetContentRegionAvail().x, em(2.6F)};
    float tallest = 1e-3F;
    for (const FrameHistory::Point& point : points) tallest = std::max(tallest, point.milliseconds * 1.15F);
    LineChart chart({0, 0, size.x, size.y}, em(0.7F), {{0, FrameHistory::graph_points}}, {{0, tallest}});
    std::vector<glm::dvec2> curve;
    for (const FrameHistory::Point& point : points) {
        const auto x = static_cast<double>(FrameHistory::graph_points - points.size() + curve.size());
        curve.emplace_back(x, point.milliseconds);
        if (point.mark == FrameHistory::Mark::none) continue;
        chart.add_mark(
            x, point.mark == FrameHistory::Mark::mode ? bench::colour_of_mode(name_of(point.mode)) : colours::text);
    }
    chart.add_curve(curve, colours::muted);
    draw_line_chart(chart, size);
    tooltip("Frame time. A coloured line marks a change to that mode, and a white one a new scene.");
    if (points.empty()) return;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (const glm::dvec2 point : curve) {
        const glm::vec2 top = chart.pixel_of(point), bottom = chart.pixel_of({point.x + 1, 0});
        list.AddRectFilled({corner.x + top.x, corner.y + top.y}, {corner.x + bottom.x, corner.y + bottom.y},
                           packed(colours::muted, 0.18F));
    }

    // The line of a steady frame time runs where the label is, so the label has a ground of its own.
    const std::string top = fmt::format("{:.1f} ms", tallest);
    const FontScope scope(Font::small);
    const ImVec2 extent = ImGui::CalcTextSize(top.c_str());
    list.AddRectFilled(corner, {corner.x + extent.x + em(0.6F), corner.y + extent.y + em(0.2F)}, packed(colours::well),
                       em(0.25F));
    label_at({corner.x + em(0.3F), corner.y + em(0.1F)}, {0, 0}, top, packed(colours::muted), Font::small);
}

void draw_stage_bar(const StageTimes& stages) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{ImGui::GetContentRegionAvail().x, em(0.45F)};
    ImGui::Dummy(size);
    tooltip("Where the frame's time goes. Frame stages, below, has the figures.");
    const double total = std::accumulate(stages.milliseconds.begin(), stages.milliseconds.end(), 1e-9);
    draw_stage_stack(stages, total, corner, size);
}

}  // namespace

void draw_timing(const AppController& app) {
    draw_rate(app.history().summary(), app.is_resting());
    draw_graph(app.history().graph());
    draw_stage_bar(app.history().summary().stages);
}

void draw_timing_line(const AppController& app) {
    const FrameHistory::Summary& summary = app.history().summary();
    draw_fps(summary, app.is_resting(), Font::bold);
    ImGui::SameLine(0, em(0.3F));
    text(fmt::format("FPS{} · {} ms", app.is_resting() ? ", now at rest" : "", measured_text(summary.frame_ms, 2)),
         colours::muted);
    tooltip("1% low " + measured_text(summary.low_fps, 0) + " FPS");
}

void draw_stage_table(const StageTimes& stages) {
    if (!ImGui::BeginTable("stages", 3)) return;
    for (const Stage stage : all_stages) {
        ImGui::TableNextColumn();
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        ImGui::GetWindowDrawList()->AddRectFilled({corner.x, corner.y + em(0.2F)},
                                                  {corner.x + em(0.5F), corner.y + em(0.7F)},
                                                  packed(bench::colour_of_stage(stage)), em(0.1F));
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + em(0.8F));
        text(name_of(stage), colours::muted, Font::small);
        tooltip(stage_meanings.at(static_cast<std::size_t>(stage)));
        ImGui::SameLine(0, 0);
        text_at_right(fmt::format("{:.{}f}", stages[stage], stages[stage] < 10 ? 2 : 1), colours::text, Font::small);
    }
    ImGui::EndTable();
}

}  // namespace warpglass::ui
