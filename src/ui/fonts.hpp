// The panels' fonts. They start with Latin and Greek, and gain each other letter when it is first shown.
#pragma once

#include <string_view>

namespace warpglass::ui {

enum class Font { regular, small, bold, large };

// Makes all the fonts anew, for a display of this scale. Call it between passes.
void load_fonts(float scale);

// Before version 1.92, ImGui cannot add a letter during a pass. So text is noted as it is drawn, and its new letters
// are question marks until the next load_fonts().
void note_letters(std::string_view words, Font font);
bool has_new_letters();

}  // namespace warpglass::ui
