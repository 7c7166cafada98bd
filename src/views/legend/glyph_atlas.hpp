#pragma once

#include <glm/vec2.hpp>
#include <map>
#include <tuple>

#include "gl/object.hpp"
#include "views/legend/glyph_renderer.hpp"

namespace warpglass {

// The letters that have been asked for so far, in one texture.
class GlyphAtlas {
public:
    struct Glyph {
        glm::ivec2 corner{};  // in the texture
        glm::ivec2 size{};
        glm::ivec2 offset{};  // of its top left corner from the pen, which is on the baseline
        float advance = 0;
    };

    GlyphAtlas();

    // A letter that does not fit is blank until make_room() has been called.
    const Glyph& glyph(char32_t letter, Typeface typeface, int pixels);
    // Forgets every letter if the texture is more than half full. Call it between frames.
    void make_room();
    GLuint texture() const { return texture_.name(); }

private:
    GlyphRenderer renderer_;
    gl::Texture texture_;
    std::map<std::tuple<char32_t, Typeface, int>, Glyph> glyphs_;
    glm::ivec2 next_{};  // Glyphs fill the texture in rows.
    int row_height_ = 0;
};

}  // namespace warpglass
