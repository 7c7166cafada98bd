#pragma once

#include <imgui.h>

#include <cstdint>
#include <string>

#include "ui/fonts.hpp"

namespace warpglass::ui {

namespace colours {
inline constexpr std::uint32_t text = 0xdfe4ec;
inline constexpr std::uint32_t muted = 0x8b95a7;
inline constexpr std::uint32_t accent = 0x45d6b5;
inline constexpr std::uint32_t warning = 0xf5a65b;
inline constexpr std::uint32_t not_finite = 0xff5ce1;
inline constexpr std::uint32_t panel = 0x11141a;
inline constexpr std::uint32_t well = 0x1b2029;
inline constexpr std::uint32_t line = 0x2a313e;
}  // namespace colours

ImVec4 colour(std::uint32_t rgb, float alpha = 1);
ImU32 packed(std::uint32_t rgb, float alpha = 1);

// Lengths are given in these, so that they follow the display's scale.
float em(float count = 1);

// Sets the colours, and the sizes for a display of this scale.
void apply_theme(float scale);

class FontScope {
public:
    explicit FontScope(Font font);
    ~FontScope() { ImGui::PopFont(); }
    FontScope(const FontScope&) = delete;
    FontScope& operator=(const FontScope&) = delete;
};

// Text is shown as it is, never as a format.
void text(const std::string& words, std::uint32_t rgb = colours::text, Font font = Font::regular);
void wrapped(const std::string& words, std::uint32_t rgb = colours::text, Font font = Font::regular);
void text_at_right(const std::string& words, std::uint32_t rgb = colours::text, Font font = Font::regular);
// `anchor` says which point of the text lies at `at`: (0, 0) is its top left and (1, 1) its bottom right.
void label_at(ImVec2 at, ImVec2 anchor, const std::string& words, ImU32 ink, Font font = Font::regular);
// A line of a list or a menu. Returns true if it was clicked.
bool plain_item(const std::string& words, bool is_selected = false, std::uint32_t rgb = colours::text);
void tooltip(const std::string& words);

}  // namespace warpglass::ui
