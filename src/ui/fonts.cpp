#include "ui/fonts.hpp"

#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "core/embedded.hpp"
#include "views/legend/glyph_renderer.hpp"

namespace warpglass::ui {
namespace {

struct FontStyle {
    Typeface typeface;
    float pixels;
};

// In the order of Font.
constexpr std::array<FontStyle, 4> font_styles{
    {{Typeface::regular, 16}, {Typeface::regular, 14}, {Typeface::bold, 16}, {Typeface::bold, 36}}};

// ImGui's size of a font is the height of its line.
GlyphBitmap render_letter(ImWchar letter, Typeface typeface, float line_pixels) {
    static GlyphRenderer renderer;
    return renderer.render(letter, typeface, line_pixels / GlyphRenderer::line_height);
}

void add_built_in_font(Typeface typeface, float pixels) {
    // Latin-1, Greek, dashes and quotation marks, arrows, and the minus sign.
    static constexpr std::array<ImWchar, 11> ranges{0x20,   0xff,   0x391,  0x3c9,  0x2013, 0x2026,
                                                    0x2190, 0x2193, 0x2212, 0x2212, 0};
    const std::string_view data = embedded_file(typeface == Typeface::bold ? "fonts/bold" : "fonts/regular");
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(data.data()), static_cast<int>(data.size()), pixels,
                                               &config, ranges.data());
}

}  // namespace

#if IMGUI_VERSION_NUM >= 19200

namespace {

// ImGui calls it for each letter that the built-in font lacks. It asks for the advance alone, or for the whole glyph.
bool load_glyph(ImFontAtlas* atlas, ImFontConfig* source, ImFontBaked* font, void* /*loader_data*/, ImWchar letter,
                ImFontGlyph* glyph, float* advance) {
    const GlyphBitmap bitmap = render_letter(letter, static_cast<Typeface>(source->FontNo), font->Size);
    *(advance != nullptr ? advance : &glyph->AdvanceX) = bitmap.advance;
    if (advance != nullptr || bitmap.coverage.empty()) return true;
    glyph->PackId = ImFontAtlasPackAddRect(atlas, bitmap.size.x, bitmap.size.y);
    if (glyph->PackId == ImFontAtlasRectId_Invalid) return false;
    glyph->Visible = true;
    glyph->X0 = static_cast<float>(bitmap.offset.x);
    glyph->Y0 = static_cast<float>(bitmap.offset.y) + font->Ascent;
    glyph->X1 = glyph->X0 + static_cast<float>(bitmap.size.x);
    glyph->Y1 = glyph->Y0 + static_cast<float>(bitmap.size.y);
    ImFontAtlasBakedSetFontGlyphBitmap(atlas, font, source, glyph, ImFontAtlasPackGetRect(atlas, glyph->PackId),
                                       bitmap.coverage.data(), ImTextureFormat_Alpha8, bitmap.size.x);
    return true;
}

}  // namespace

void load_fonts(float scale) {
    static ImFontLoader loader;
    loader.Name = "GlyphRenderer";
    loader.FontBakedLoadGlyph = load_glyph;
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    atlas.Clear();
    for (const auto [typeface, pixels] : font_styles) {
        add_built_in_font(typeface, std::round(pixels * scale));
        ImFontConfig others;
        others.MergeMode = true;
        others.FontLoader = &loader;
        others.FontNo = static_cast<ImU32>(typeface);
        atlas.AddFont(&others);
    }
}

void note_letters(std::string_view /*words*/, Font /*font*/) {}

bool has_new_letters() {
    return false;
}

#else

namespace {

// It bounds the atlas, and how often a program that keeps showing new letters can have it rebuilt.
constexpr std::size_t max_noted_letters = 4096;
// ImGui leaves no gap between the areas that it reserves, and filtering would mix neighbours.
constexpr int glyph_margin = 1;

std::set<std::pair<int, ImWchar> > noted_letters;  // each with the index of its font
std::size_t loaded_letters = 0;

void place_glyph(ImFontAtlas& atlas, ImFont& font, ImWchar letter, const GlyphBitmap& bitmap,
                 ImFontAtlasCustomRect area) {
    area.X += glyph_margin;
    area.Y += glyph_margin;
    area.Width -= 2 * glyph_margin;
    area.Height -= 2 * glyph_margin;
    for (std::ptrdiff_t row = 0; row < bitmap.size.y; ++row) {
        std::copy_n(bitmap.coverage.begin() + row * bitmap.size.x, bitmap.size.x,
                    atlas.TexPixelsAlpha8 + (area.Y + row) * atlas.TexWidth + area.X);
    }
    const glm::vec2 start = glm::vec2(bitmap.offset) + glm::vec2(0, std::round(font.Ascent));
    const glm::vec2 end = start + glm::vec2(area.Width, area.Height);
    ImVec2 first, last;
    atlas.CalcCustomRectUV(&area, &first, &last);
    font.AddGlyph(nullptr, letter, start.x, start.y, end.x, end.y, first.x, first.y, last.x, last.y, bitmap.advance);
}

}  // namespace

void load_fonts(float scale) {
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    atlas.Clear();
    for (const auto [typeface, pixels] : font_styles) add_built_in_font(typeface, std::round(pixels * scale));

    std::vector<GlyphBitmap> bitmaps;
    for (const auto& [font, letter] : noted_letters) {
        const auto [typeface, pixels] = font_styles.at(font);
        const glm::ivec2 size = bitmaps.emplace_back(render_letter(letter, typeface, std::round(pixels * scale))).size;
        atlas.AddCustomRectRegular(size.x + 2 * glyph_margin, size.y + 2 * glyph_margin);
    }
    atlas.Build();
    for (int index = 0; const auto& [font, letter] : noted_letters) {
        place_glyph(atlas, *atlas.Fonts[font], letter, bitmaps[index], *atlas.GetCustomRectByIndex(index));
        ++index;
    }
    for (ImFont* font : atlas.Fonts) font->BuildLookupTable();
    loaded_letters = noted_letters.size();
}

void note_letters(std::string_view words, Font font) {
    const int index = static_cast<int>(font);
    ImFont& loaded = *ImGui::GetIO().Fonts->Fonts[index];
    for (const char *next = words.data(), *end = next + words.size(); next < end;) {
        unsigned letter = 0;
        next += std::max(ImTextCharFromUtf8(&letter, next, end), 1);
        if (letter > 0xff && loaded.FindGlyphNoFallback(letter) == nullptr && noted_letters.size() < max_noted_letters)
            noted_letters.emplace(index, letter);
    }
}

bool has_new_letters() {
    return noted_letters.size() != loaded_letters;
}

#endif

}  // namespace warpglass::ui
