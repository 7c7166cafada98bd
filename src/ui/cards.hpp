// The two kinds of window that float over the scene. ImGui::End() closes either.
#pragma once

#include <imgui.h>

namespace warpglass::ui {

struct Area {
    ImVec2 corner;
    ImVec2 size;
};

inline constexpr ImGuiWindowFlags fixed_window = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                                 ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;

// Translucent, and lets the mouse through.
void begin_card(const char* name, ImVec2 at, ImVec2 pivot, bool is_over_dialogs = false);

// Centred on the area, and as tall as its contents allow. Returns false, and begins nothing, unless it is open.
bool begin_dialog(const char* title, bool& open, float width, Area area);

}  // namespace warpglass::ui
