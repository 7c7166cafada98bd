#include "ui/cards.hpp"

#include <algorithm>

#include "ui/theme.hpp"

namespace warpglass::ui {

void begin_card(const char* name, ImVec2 at, ImVec2 pivot, bool is_over_dialogs) {
    ImGui::SetNextWindowPos(at, ImGuiCond_Always, pivot);
    ImGui::SetNextWindowBgAlpha(0.96F);
    ImGui::Begin(name, nullptr,
                 fixed_window | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoInputs |
                     (is_over_dialogs ? ImGuiWindowFlags_Tooltip : 0));
}

bool begin_dialog(const char* title, bool& open, float width, Area area) {
    if (!open) return false;
    const auto [corner, size] = area;
    const ImVec2 max{std::max(em(20), std::min(width, size.x - em(2))), std::max(em(10), size.y - em(2))};
    ImGui::SetNextWindowPos({corner.x + size.x / 2, corner.y + em()}, ImGuiCond_Appearing, {0.5F, 0});
    ImGui::SetNextWindowSizeConstraints({max.x, 0}, max);
    ImGui::Begin(title, &open, ImGuiWindowFlags_NoCollapse | ImGuiWindowFlags_AlwaysAutoResize);
    return true;
}

}  // namespace warpglass::ui
