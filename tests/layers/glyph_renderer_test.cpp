#include "views/legend/glyph_renderer.hpp"

#include <gtest/gtest.h>

#include <set>
#include <string_view>

namespace warpglass {
namespace {

TEST(GlyphRenderer, DrawsGreekAndMathematicalSignsEachInItsOwnWay) {
    constexpr char32_t in_no_font = 0x10FFFE;
    GlyphRenderer renderer;
    for (const Typeface typeface : {Typeface::regular, Typeface::bold}) {
        std::set seen{renderer.render(in_no_font, typeface, 20).coverage};
        for (const char32_t letter : std::u32string_view(U"∇Δ·ω∂‖₂σ²→↑∑√∞ж")) {
            const GlyphBitmap glyph = renderer.render(letter, typeface, 20);
            EXPECT_GT(glyph.advance, 0) << std::uint32_t{letter};
            EXPECT_TRUE(seen.insert(glyph.coverage).second) << std::uint32_t{letter};
        }
    }
}

}  // namespace
}  // namespace warpglass
