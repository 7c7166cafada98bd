// Small parts that several panels draw.
#pragma once

#include "ui/theme.hpp"

namespace warpglass::ui {

// The size of each of three buttons that share a line.
inline ImVec2 third_of_line() {
    return {(ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3, 0};
}

// It points down while what it belongs to is open.
inline void draw_fold_arrow(ImVec2 at, bool is_open, ImU32 ink) {
    const float reach = em(0.3F);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    is_open ? list.AddTriangleFilled({at.x - reach, at.y - reach / 2}, {at.x + reach, at.y - reach / 2},
                                     {at.x, at.y + reach * 0.7F}, ink)
            : list.AddTriangleFilled({at.x - reach / 2, at.y - reach}, {at.x + reach * 0.7F, at.y},
                                     {at.x - reach / 2, at.y + reach}, ink);
}

}  // namespace warpglass::ui
