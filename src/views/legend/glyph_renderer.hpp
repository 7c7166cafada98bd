#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <memory>
#include <vector>

namespace warpglass {

enum class Typeface { regular, bold };

struct GlyphBitmap {
    glm::ivec2 size{};
    glm::ivec2 offset{};  // of its top left corner from the pen, which is on the baseline
    float advance = 0;
    std::vector<std::uint8_t> coverage{};  // in rows from the top
};

// Draws single letters from the built-in font, or from the system's fonts where that lacks them.
class GlyphRenderer {
public:
    // The built-in font's ascent and descent together, in ems.
    static constexpr float line_height = 1.21F;

    GlyphRenderer();
    ~GlyphRenderer();
    GlyphRenderer(const GlyphRenderer&) = delete;
    GlyphRenderer& operator=(const GlyphRenderer&) = delete;

    // A letter that no font has is a box.
    GlyphBitmap render(char32_t letter, Typeface typeface, float pixels_per_em);

private:
    struct Faces;
    std::unique_ptr<Faces> faces_;
};

}  // namespace warpglass
