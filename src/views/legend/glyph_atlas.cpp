#include "views/legend/glyph_atlas.hpp"

#include <algorithm>
#include <utility>

#include "gl/pixel_transfer.hpp"

namespace warpglass {
namespace {

constexpr int atlas_side = 2048;

}  // namespace

GlyphAtlas::GlyphAtlas() : texture_(gl::make_texture({atlas_side, atlas_side}, GL_R8)) {}

const GlyphAtlas::Glyph& GlyphAtlas::glyph(char32_t letter, Typeface typeface, int pixels) {
    const auto [entry, is_new] = glyphs_.try_emplace({letter, typeface, pixels});
    Glyph& glyph = entry->second;
    if (!is_new) return glyph;

    const auto [size, offset, advance, coverage] = renderer_.render(letter, typeface, static_cast<float>(pixels));
    glyph.advance = advance;
    if (next_.x + size.x > atlas_side) next_ = {0, next_.y + std::exchange(row_height_, 0)};
    if (size.x == 0 || next_.y + size.y > atlas_side) return glyph;
    glyph = {next_, size, offset, advance};
    const gl::PixelTransfer transfer(gl::PixelTransfer::Direction::to_texture);
    glTextureSubImage2D(texture_.name(), 0, next_.x, next_.y, size.x, size.y, GL_RED, GL_UNSIGNED_BYTE,
                        coverage.data());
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
