#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "ui/panels.hpp"
#include "ui/theme.hpp"

namespace warpglass::ui {
namespace {

struct StageLook {
    std::uint32_t colour;
    const char* meaning;
};

constexpr std::array<StageLook, all_stages.size()> stage_looks{
    {{0x45d6b5, "The simulation advances."},
     {0xb99af5, "OpenGL hands its buffers to CUDA."},
     {0x5cb3ff, "A kernel writes the vertices or pixels."},
     {0xf2777a, "The bytes travel to OpenGL, and the buffers are unmapped."},
     {0xe6d25e, "OpenGL draws the scene."},
     {0x566074, "The panel, the swap, and any wait for vsync or the compositor."}}};

void draw_rate(const FrameHistory::Summary& summary) {
    const float top = ImGui::GetCursorPosY();
    text(fmt::format("{:.0f}", summary.fps), colours::text, Font::large);
    ImGui::SameLine();
    ImGui::SetCursorPosY(top + em(1.25F));
    text("FPS", colours::muted);
    ImGui::SameLine();
    ImGui::SetCursorPosY(top + em(0.1F));
    ImGui::BeginGroup();
    text_at_right(fmt::format("{:.2f} ms", summary.frame_ms));
    text_at_right(fmt::format("1% low {:.0f} FPS", summary.low_fps), colours::muted, Font::small);
    ImGui::EndGroup();
}

void draw_graph(const std::deque<float>& times) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{ImGui::GetContentRegionAvail().x, em(2.8F)};
    ImGui::Dummy(size);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float bottom = corner.y + size.y;
    list.AddRectFilled(corner, {corner.x + size.x, bottom}, packed(colours::well), em(0.25F));
    if (times.empty()) return;

    const float tallest = std::ranges::max(times) * 1.15F;
    const float stride = size.x / FrameHistory::graph_points;
    float x = corner.x + size.x - stride * static_cast<float>(times.size());
    for (const float ms : times) {
        const float y = bottom - ms / tallest * size.y;
        list.AddRectFilled({x, y}, {x + stride, bottom}, packed(colours::accent, 0.16F));
        list.PathLineTo({x + stride / 2, y});
        x += stride;
    }
    list.PathStroke(packed(colours::accent), 0, em() / 12);
    const FontScope font(Font::small);
    list.AddText({corner.x + em(0.3F), corner.y + em(0.1F)}, packed(colours::muted),
                 fmt::format("{:.1f} ms", tallest).c_str());
}

void draw_stages(const StageTimes& stages) {
    ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{ImGui::GetContentRegionAvail().x, em(0.6F)};
    ImGui::Dummy(size);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const double total = std::accumulate(stages.milliseconds.begin(), stages.milliseconds.end(), 1e-9);
    if (!ImGui::BeginTable("stages", 3)) return;
    for (std::size_t index = 0; index < all_stages.size(); ++index) {
        const double ms = stages.milliseconds[index];
        const StageLook& look = stage_looks[index];
        ImGui::TableNextColumn();
        text(name_of(all_stages[index]), index + 1 < all_stages.size() ? look.colour : colours::muted, Font::small);
        tooltip(look.meaning);
        ImGui::SameLine(0, 0);
        text_at_right(fmt::format("{:.{}f}", ms, ms < 10 ? 2 : 1), colours::text, Font::small);
    }
    ImGui::EndTable();
    for (std::size_t index = 0; index < all_stages.size(); ++index) {
        const auto width = static_cast<float>(stages.milliseconds[index] / total) * size.x;
        list.AddRectFilled(corner, {corner.x + width, corner.y + size.y}, packed(stage_looks[index].colour));
        corner.x += width;
    }
}

}  // namespace

void draw_timing(const Workbench& workbench) {
    draw_rate(workbench.history().summary());
    draw_graph(workbench.history().graph());
    draw_stages(workbench.history().summary().stages);
}

}  // namespace warpglass::ui
