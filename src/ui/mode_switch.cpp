#include <fmt/format.h>

#include "ui/panels.hpp"

namespace warpglass::ui {
namespace {

std::string path_of(Interop& interop, Mode mode) {
    std::string path = interop.describe(mode);
    for (std::size_t at = path.find("->"); at != std::string::npos; at = path.find("->", at)) path.replace(at, 2, "→");
    return path;
}

// A compact button leaves out the mode's key.
void draw_mode(AppController& app, DeferredActions& later, Mode mode, float width, bool is_compact) {
    Interop& interop = app.engine()->interop();
    const ModeStatus& status = interop.status(mode);
    const std::string name(name_of(mode));
    const bool is_current = interop.mode() == mode;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 end{corner.x + width, corner.y + ImGui::GetFrameHeight()};
    const bool clicked = ImGui::InvisibleButton(name.c_str(), {width, ImGui::GetFrameHeight()});
    const bool is_hovered = ImGui::IsItemHovered();
    if (is_hovered) {
        tooltip(path_of(interop, mode) +
                (status.available ? "" : "\n\nNot available: " + status.reason + ". Help > Doctor says what to do."));
    }

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const std::uint32_t own = status.available ? bench::colour_of_mode(name) : colours::muted;
    const float rounding = ImGui::GetStyle().FrameRounding;
    const float strength = status.available ? 1 : 0.45F;
    const float middle = (corner.y + end.y) / 2;
    list.AddRectFilled(corner, end,
                       is_current ? packed(own, 0.22F) : packed(is_hovered ? colours::line : colours::well, strength),
                       rounding);
    if (is_current) list.AddRect(corner, end, packed(own), rounding);
    const ImU32 ink = packed(status.available ? colours::text : colours::muted, strength);
    if (is_compact) {
        label_at({corner.x + width / 2, middle}, {0.5F, 0.5F}, name, ink, Font::small);
    } else {
        label_at({corner.x + em(0.45F), middle}, {0, 0.5F}, std::to_string(static_cast<int>(mode) + 1),
                 packed(own, strength), Font::bold);
        label_at({corner.x + em(1.35F), middle}, {0, 0.5F}, name, ink);
    }
    if (clicked && status.available) later.add([&app, mode] { app.select_mode(mode); });
}

void draw_auto_box(AppController& app, DeferredActions& later) {
    bool automatic = app.mode_is_automatic();
    if (ImGui::Checkbox("Auto", &automatic)) {
        const std::optional<Mode> mode = automatic ? std::nullopt : std::optional(app.engine()->interop().mode());
        later.add([&app, mode] { app.select_mode(mode); });
    }
    tooltip("Takes the fastest buffer mode for each scene, by a short measurement.");
}

}  // namespace

void draw_mode_switch(AppController& app, DeferredActions& later) {
    constexpr int columns = 3;
    Interop& interop = app.engine()->interop();
    const float gap = ImGui::GetStyle().ItemSpacing.y;
    const float room = ImGui::GetContentRegionAvail().x;
    for (const Mode mode : all_modes) {
        if (static_cast<int>(mode) % columns != 0) ImGui::SameLine(0, gap);
        draw_mode(app, later, mode, (room - (columns - 1) * gap) / columns, false);
    }

    const FontScope font(Font::small);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.1F), em(0.1F)});
    draw_auto_box(app, later);
    ImGui::SameLine();
    text_at_right(path_of(interop, interop.mode()), colours::muted, Font::small);
    ImGui::PopStyleVar();
}

void draw_compact_timing_and_modes(AppController& app, DeferredActions& later) {
    const float room = ImGui::GetContentRegionAvail().x;
    draw_timing_line(app);

    const FontScope font(Font::small);
    ImGui::BeginDisabled(!app.is_ready());
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.1F), em(0.1F)});
    const float box_width =
        ImGui::GetFrameHeight() + ImGui::GetStyle().ItemInnerSpacing.x + ImGui::CalcTextSize("Auto").x;
    ImGui::SameLine(ImGui::GetCursorPosX() + room - box_width);
    draw_auto_box(app, later);
    ImGui::PopStyleVar();

    // Each button has the width of its name, and an equal part of what is left.
    const auto name_width = [](Mode mode) { return ImGui::CalcTextSize(std::string(name_of(mode)).c_str()).x; };
    const float gap = em(0.2F);
    float spare = room + gap;
    for (const Mode mode : all_modes) spare -= name_width(mode) + gap;
    for (const Mode mode : all_modes) {
        if (mode != all_modes.front()) ImGui::SameLine(0, gap);
        draw_mode(app, later, mode, name_width(mode) + spare / all_modes.size(), true);
    }
    ImGui::EndDisabled();
}

}  // namespace warpglass::ui
