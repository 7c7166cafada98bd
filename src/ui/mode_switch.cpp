#include <fmt/format.h>

#include "ui/panels.hpp"

namespace warpglass::ui {
namespace {

std::string path_of(Interop& interop, Mode mode) {
    std::string path = interop.describe(mode);
    for (std::size_t at = path.find("->"); at != std::string::npos; at = path.find("->", at)) path.replace(at, 2, "→");
    return path;
}

// Returns true if it was clicked.
bool draw_mode(Interop& interop, Mode mode, float width) {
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
    label_at({corner.x + em(0.45F), middle}, {0, 0.5F}, std::to_string(static_cast<int>(mode) + 1),
             packed(own, strength), Font::bold);
    label_at({corner.x + em(1.35F), middle}, {0, 0.5F}, name,
             packed(status.available ? colours::text : colours::muted, strength));
    return clicked && status.available;
}

}  // namespace

void draw_mode_switch(AppController& app, DeferredActions& later) {
    constexpr int columns = 3;
    Interop& interop = app.engine()->interop();
    const auto select = [&](std::optional<Mode> mode) { later.add([&app, mode] { app.select_mode(mode); }); };
    const float gap = ImGui::GetStyle().ItemSpacing.y;
    const float room = ImGui::GetContentRegionAvail().x;
    for (const Mode mode : all_modes) {
        if (static_cast<int>(mode) % columns != 0) ImGui::SameLine(0, gap);
        if (draw_mode(interop, mode, (room - (columns - 1) * gap) / columns)) select(mode);
    }

    const FontScope font(Font::small);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.1F), em(0.1F)});
    bool automatic = app.mode_is_automatic();
    if (ImGui::Checkbox("Auto", &automatic)) select(automatic ? std::nullopt : std::optional(interop.mode()));
    tooltip("Takes the fastest buffer mode for each scene, by a short measurement.");
    ImGui::SameLine();
    text_at_right(path_of(interop, interop.mode()), colours::muted, Font::small);
    ImGui::PopStyleVar();
}

}  // namespace warpglass::ui
