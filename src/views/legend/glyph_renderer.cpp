#include "views/legend/glyph_renderer.hpp"

#include <ft2build.h>
#include FT_FREETYPE_H

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/embedded.hpp"
#include "platform/system_fonts.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass {

struct GlyphRenderer::Faces {
    FT_Face with(char32_t letter, Typeface typeface);

    std::unique_ptr<FT_LibraryRec_, decltype(&FT_Done_FreeType)> library{nullptr, FT_Done_FreeType};  // owns the faces
    std::array<FT_Face, 2> built_in{};
    std::map<platform::FontFile, FT_Face> of_system;  // null for a file that FreeType cannot read
};

FT_Face GlyphRenderer::Faces::with(char32_t letter, Typeface typeface) {
    const auto has_letter = [&](FT_Face face) {
        return face != nullptr && FT_IS_SCALABLE(face) && FT_Get_Char_Index(face, letter) != 0;
    };
    FT_Face own = built_in.at(static_cast<std::size_t>(typeface));
    const auto file = has_letter(own) ? std::nullopt : platform::system_font_for(letter, typeface == Typeface::bold);
    if (!file) return own;
    const auto [entry, is_new] = of_system.try_emplace(*file);
    if (is_new) FT_New_Face(library.get(), file->path.c_str(), file->index, &entry->second);
    return has_letter(entry->second) ? entry->second : own;
}

GlyphRenderer::GlyphRenderer() : faces_(std::make_unique<Faces>()) {
    FT_Library library = nullptr;
    if (FT_Init_FreeType(&library) != 0) throw Error("FreeType cannot start");
    faces_->library.reset(library);
    for (const Typeface typeface : {Typeface::regular, Typeface::bold}) {
        const std::string_view font = embedded_file(typeface == Typeface::bold ? "fonts/bold" : "fonts/regular");
        if (FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(font.data()), std::ssize(font), 0,
                               &faces_->built_in.at(static_cast<std::size_t>(typeface))) != 0) {
            throw Error("FreeType cannot read the built-in font");
        }
    }
}

GlyphRenderer::~GlyphRenderer() = default;

GlyphBitmap GlyphRenderer::render(char32_t letter, Typeface typeface, float pixels_per_em) {
    // The built-in font has no nabla, and a Delta that is turned by half a circle is one.
    if (letter == U'∇') {
        GlyphBitmap nabla = render(U'Δ', typeface, pixels_per_em);
        std::ranges::reverse(nabla.coverage);
        return nabla;
    }
    constexpr float units_per_pixel = 64;
    FT_Face face = faces_->with(letter, typeface);
    if (FT_Set_Char_Size(face, 0, std::lround(pixels_per_em * units_per_pixel), 0, 0) != 0 ||
        FT_Load_Char(face, letter, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT | FT_LOAD_NO_BITMAP) != 0)
        return {};
    const FT_Bitmap& bitmap = face->glyph->bitmap;
    return {glm::ivec2(bitmap.width, bitmap.rows),
            {face->glyph->bitmap_left, -face->glyph->bitmap_top},
            static_cast<float>(face->glyph->advance.x) / units_per_pixel,
            {bitmap.buffer, bitmap.buffer + std::size_t{bitmap.width} * bitmap.rows}};
}

}  // namespace warpglass
