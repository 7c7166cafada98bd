#include <fmt/format.h>

#include "ui/panels.hpp"
#include "ui/theme.hpp"

namespace warpglass::ui {
namespace {

std::string with_arrows(std::string path) {
    for (std::size_t at = path.find("->"); at != std::string::npos; at = path.find("->", at)) path.replace(at, 2, "→");
    return path;
}

// Returns true if it was clicked.
bool draw_mode(Interop& interop, Mode mode) {
    const ModeStatus& status = interop.status(mode);
    const std::string name(name_of(mode));
    const std::string path = with_arrows(interop.describe(mode));
    const bool current = interop.mode() == mode;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float right = corner.x + ImGui::GetContentRegionAvail().x;

    ImGui::BeginDisabled(!status.available);
    const bool clicked = ImGui::Selectable(("##" + name).c_str(), current, 0, {0, em(2)});
    ImGui::EndDisabled();
    if (!status.available) tooltip(path + "\n\nNot available: " + status.reason + ". Help > Doctor says what to do.");

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const auto write = [&](ImVec2 at, Font font, ImU32 ink, const std::string& words) {
        const FontScope scope(font);
        list.AddText({corner.x + at.x, corner.y + at.y}, ink, words.c_str());
    };
    const float strength = status.available ? 1 : 0.55F;
    const std::uint32_t own_colour = status.available ? bench::colour_of_mode(name) : colours::muted;
    list.AddRectFilled({corner.x, corner.y + em(0.1F)}, {corner.x + em(0.2F), corner.y + em(1.9F)},
                       packed(own_colour, current ? 1 : 0.45F * strength), em(0.1F));
    list.PushClipRect(corner, {right, corner.y + em(2)}, true);
    write({em(0.7F), 0}, Font::bold, packed(current ? own_colour : colours::text, strength), name);
    write({em(0.7F), em(1.05F)}, Font::small, packed(colours::muted, strength),
          status.available ? path : status.reason);
    write({right - corner.x - em(0.7F), 0}, Font::small, packed(colours::muted, 0.7F * strength),
          std::to_string(static_cast<int>(mode) + 1));
    list.PopClipRect();
    return clicked;
}

}  // namespace

void draw_modes(Workbench& workbench, Engine& engine) {
    heading("Buffer mode");
    ImGui::SameLine(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - em(3.9F));
    bool automatic = workbench.mode_is_automatic();
    const bool toggled = ImGui::Checkbox("Auto", &automatic);
    tooltip("Takes the fastest mode for each scene, by a short measurement.");

    std::optional<Mode> clicked;
    for (const Mode mode : all_modes) {
        if (draw_mode(engine.interop(), mode)) clicked = mode;
    }
    if (toggled && !automatic) clicked = engine.interop().mode();
    if (toggled || clicked) workbench.select_mode(clicked);
}

}  // namespace warpglass::ui
