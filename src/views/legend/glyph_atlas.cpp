#include "views/legend/glyph_atlas.hpp"

#include <ft2build.h>
#include FT_FREETYPE_H

#include <algorithm>
#include <array>

#include "core/embedded.hpp"
#include "gl/pixel_transfer.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass {
namespace {

constexpr int atlas_side = 2048;

}  // namespace

struct GlyphAtlas::Fonts {
    std::unique_ptr<FT_LibraryRec_, decltype(&FT_Done_FreeType)> library{nullptr, FT_Done_FreeType};  // owns the faces
    std::array<FT_Face, 2> faces{};
};

GlyphAtlas::GlyphAtlas()
    : fonts_(std::make_unique<Fonts>()), texture_(gl::make_texture({atlas_side, atlas_side}, GL_R8)) {
    FT_Library library = nullptr;
    if (FT_Init_FreeType(&library) != 0) throw Error("FreeType cannot start");
    fonts_->library.reset(library);
    for (const Typeface typeface : {Typeface::regular, Typeface::bold}) {
        const std::string_view font = embedded_file(typeface == Typeface::bold ? "fonts/bold" : "fonts/regular");
        if (FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(font.data()), std::ssize(font), 0,
                               &fonts_->faces.at(static_cast<std::size_t>(typeface))) != 0) {
            throw Error("FreeType cannot read the built-in font");
        }
    }
}

GlyphAtlas::~GlyphAtlas() = default;

const GlyphAtlas::Glyph& GlyphAtlas::glyph(char32_t letter, Typeface typeface, int pixels) {
    const auto [entry, is_new] = glyphs_.try_emplace({letter, typeface, pixels});
    Glyph& glyph = entry->second;
    FT_Face face = fonts_->faces.at(static_cast<std::size_t>(typeface));
    if (!is_new || FT_Set_Pixel_Sizes(face, 0, pixels) != 0 ||
        FT_Load_Char(face, letter, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT) != 0)
        return glyph;

    const FT_Bitmap& bitmap = face->glyph->bitmap;
    const glm::ivec2 size(bitmap.width, bitmap.rows);
    glyph.advance = static_cast<float>(face->glyph->advance.x) / 64;
    if (next_.x + size.x > atlas_side) next_ = {0, next_.y + std::exchange(row_height_, 0)};
    if (size.x == 0 || next_.y + size.y > atlas_side) return glyph;
    glyph = {next_, size, {face->glyph->bitmap_left, -face->glyph->bitmap_top}, glyph.advance};
    const gl::PixelTransfer transfer(gl::PixelTransfer::Direction::to_texture);
    glTextureSubImage2D(texture_.name(), 0, next_.x, next_.y, size.x, size.y, GL_RED, GL_UNSIGNED_BYTE, bitmap.buffer);
    next_.x += size.x;
    row_height_ = std::max(row_height_, size.y);
    return glyph;
}

void GlyphAtlas::make_room() {
    if (next_.y + row_height_ <= atlas_side / 2) return;
    glyphs_.clear();
    next_ = {};
    row_height_ = 0;
}

}  // namespace warpglass
