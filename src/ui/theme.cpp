#include "ui/theme.hpp"

#include <cmath>

namespace warpglass::ui {
namespace {

void set_colours(ImGuiStyle& style) {
    const auto set = [&](std::initializer_list<ImGuiCol> slots, std::uint32_t rgb, float alpha = 1) {
        for (const ImGuiCol slot : slots) style.Colors[slot] = colour(rgb, alpha);
    };
    set({ImGuiCol_Text}, colours::text);
    set({ImGuiCol_TextDisabled}, colours::muted);
    set({ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg}, colours::panel);
    set({ImGuiCol_PopupBg, ImGuiCol_MenuBarBg, ImGuiCol_FrameBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive,
         ImGuiCol_TitleBgCollapsed, ImGuiCol_TableHeaderBg},
        colours::well);
    set({ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive,
         ImGuiCol_ScrollbarGrab, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong, ImGuiCol_ResizeGrip},
        colours::line);
    set({ImGuiCol_Header}, colours::accent, 0.14F);
    set({ImGuiCol_ChildBg}, colours::panel, 0);
    set({ImGuiCol_HeaderHovered, ImGuiCol_TextSelectedBg}, colours::accent, 0.24F);
    set({ImGuiCol_ButtonHovered, ImGuiCol_HeaderActive, ImGuiCol_SliderGrab, ImGuiCol_ResizeGripHovered},
        colours::accent, 0.4F);
    set({ImGuiCol_ButtonActive, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram, ImGuiCol_ResizeGripActive},
        colours::accent, 0.6F);
    set({ImGuiCol_CheckMark}, colours::accent);
    set({ImGuiCol_TableRowBgAlt}, 0xffffff, 0.025F);
    set({ImGuiCol_ModalWindowDimBg}, 0x000000, 0.5F);
}

}  // namespace

ImVec4 colour(std::uint32_t rgb, float alpha) {
    const auto channel = [&](int shift) { return static_cast<float>((rgb >> shift) & 0xff) / 255; };
    return {channel(16), channel(8), channel(0), alpha};
}

ImU32 packed(std::uint32_t rgb, float alpha) {
    return ImGui::GetColorU32(colour(rgb, alpha));
}

float em(float count) {
    return std::round(count * 2 * ImGui::GetStyle().ItemSpacing.x);
}

void apply_theme(float scale) {
    ImGuiStyle style;
    style.WindowPadding = {14, 12};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {8, 5};
    style.CellPadding = {6, 2};
    style.WindowRounding = style.PopupRounding = 6;
    style.FrameRounding = style.GrabRounding = 4;
    style.ScrollbarSize = 10;
    style.GrabMinSize = 8;
    style.ScaleAllSizes(scale);
    style.ItemSpacing.x = 8 * scale;  // em() is made from it, so it is not rounded
    set_colours(style);
    ImGui::GetStyle() = style;
}

FontScope::FontScope(Font font) {
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)]);
}

void text(const std::string& words, std::uint32_t rgb, Font font) {
    const FontScope scope(font);
    note_letters(words, font);
    ImGui::TextColored(colour(rgb), "%s", words.c_str());
}

void wrapped(const std::string& words, std::uint32_t rgb, Font font) {
    ImGui::PushTextWrapPos();
    text(words, rgb, font);
    ImGui::PopTextWrapPos();
}

void text_at_right(const std::string& words, std::uint32_t rgb, Font font) {
    const FontScope scope(font);
    const float room = ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(words.c_str()).x;
    if (room > 0) ImGui::SetCursorPosX(ImGui::GetCursorPosX() + room);
    text(words, rgb, font);
}

void label_at(ImVec2 at, ImVec2 anchor, const std::string& words, ImU32 ink, Font font) {
    const FontScope scope(font);
    note_letters(words, font);
    const ImVec2 size = ImGui::CalcTextSize(words.c_str());
    ImGui::GetWindowDrawList()->AddText({std::round(at.x - anchor.x * size.x), std::round(at.y - anchor.y * size.y)},
                                        ink, words.c_str());
}

// ImGui would hide whatever follows a ## in a label.
bool plain_item(const std::string& words, bool is_selected, std::uint32_t rgb) {
    const ImVec2 start = ImGui::GetCursorPos();
    const bool picked = ImGui::Selectable(("##" + words).c_str(), is_selected);
    ImGui::SetCursorPos(start);
    text(words, rgb);
    return picked;
}

void tooltip(const std::string& words) {
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive()) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(22));
    text(words, colours::text, Font::small);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

}  // namespace warpglass::ui
