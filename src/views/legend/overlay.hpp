#pragma once

#include <algorithm>
#include <cmath>
#include <glm/vec4.hpp>
#include <optional>
#include <string_view>
#include <vector>

#include "views/legend/glyph_atlas.hpp"
#include "views/rect.hpp"
#include "views/shader.hpp"

namespace warpglass {

// sRGB and opacity, from 0 to 1.
using Ink = glm::vec4;

namespace inks {
inline constexpr Ink text{0.9F, 0.91F, 0.94F, 1};
inline constexpr Ink label{0.68F, 0.71F, 0.77F, 1};
inline constexpr Ink line{0.42F, 0.45F, 0.52F, 1};
inline constexpr Ink card{0.055F, 0.06F, 0.075F, 0.85F};
}  // namespace inks

// The height of ordinary text in a picture of this size, in pixels. Legends measure everything by it.
float text_size_for(Size picture);

struct TextStyle {
    glm::vec2 anchor{0, 0.5F};  // the point of the text's box that goes at its position, as shares from the top left
    Ink ink = inks::label;
    float scale = 1;
    Typeface typeface = Typeface::regular;
};

// Text, lines and rectangles over a picture, in one draw call. They are part of the picture, and so appear in
// screenshots and videos. Positions are in pixels from the top left. It makes no GL object until it is used.
class Overlay {
public:
    void begin(Size picture);
    // Until the next call, this area of the whole stands for the picture, and shapes are cut off at its edges.
    void enter(Rect area);
    // Draws what has been added since begin() into the bound target.
    void end();

    Size picture() const { return picture_; }
    float em() const { return em_; }
    // The width of a thin line: one pixel, or more in a large picture.
    float hairline() const { return std::max(1.0F, std::floor(em_ / 14)); }

    void fill(Rect area, Ink ink) { gradient(area, ink, ink); }
    void gradient(Rect area, Ink top, Ink bottom);
    // A hairline just outside the area.
    void outline(Rect area, Ink ink);
    // With round ends, so that one of no length is a dot.
    void line(glm::vec2 from, glm::vec2 to, float width, Ink ink);
    // UTF-8, on one line.
    void text(glm::vec2 position, std::string_view text, const TextStyle& style = {});
    float width_of(std::string_view text, const TextStyle& style = {});

    // A legend counts the values that are not finite here, so a click here asks for the first of them.
    void mark_not_finite_count(Rect area) { not_finite_counts_.push_back(area.moved({area_.x, area_.y})); }
    // Since begin(), in the whole picture.
    const std::vector<Rect>& not_finite_counts() const { return not_finite_counts_; }

private:
    enum class Form { rectangle, line, glyph };

    // As shaders/common/overlay.vert takes it.
    struct Primitive {
        glm::vec4 ends;  // two corners, or the two ends of a line
        Ink first, second;
        glm::vec4 area;    // that it lies in, and that its ends are measured from
        glm::vec2 detail;  // a glyph's corner in the atlas, or half a line's width
        float form;

        bool operator==(const Primitive&) const = default;
    };

    struct Resources {
        Resources();

        Shader shader{"common/overlay.vert", "common/overlay.frag"};
        gl::VertexArray layout = gl::make_vertex_array();
        gl::Buffer buffer;
        std::size_t capacity = 0;
        GlyphAtlas atlas;
    };

    Resources& resources() { return resources_ ? *resources_ : resources_.emplace(); }
    void add(Form form, glm::vec4 ends, Ink first, Ink second, glm::vec2 detail = {});
    void upload();

    Size whole_, picture_;
    glm::vec4 area_{};
    float em_ = 12;
    std::vector<Rect> not_finite_counts_;
    std::vector<Primitive> shapes_;
    std::vector<Primitive> uploaded_;
    std::optional<Resources> resources_;
};

}  // namespace warpglass
