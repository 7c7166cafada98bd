#pragma once

#include <algorithm>
#include <cmath>
#include <glm/vec4.hpp>
#include <optional>
#include <string_view>
#include <vector>

#include "views/legend/glyph_atlas.hpp"
#include "views/legend/page_style.hpp"
#include "views/rect.hpp"
#include "views/shader.hpp"

namespace warpglass {

struct TextStyle {
    glm::vec2 anchor{0, 0.5F};  // the point of the text's box that goes at its position, as shares from the top left
    std::optional<Ink> ink{};   // by default that of labels
    float scale = 1;
    Typeface typeface = Typeface::regular;
    bool runs_up = false;  // It is turned about its position.
};

inline constexpr float capital_height = 0.73F;  // in em

// Text, lines and rectangles over a picture, in one draw call. They are part of the picture, and so appear in
// screenshots and videos. Positions are in pixels from the top left. It makes no GL object until it is used.
class Overlay {
public:
    enum class Form { rectangle, line, glyph, turned_glyph };

    // As shaders/common/overlay.vert takes it.
    struct Primitive {
        glm::vec4 ends;  // two corners, or the two ends of a line
        Ink first, second;
        glm::vec4 area;    // that it lies in, and that its ends are measured from
        glm::vec2 detail;  // a glyph's corner in the atlas, or half a line's width
        float form;

        bool operator==(const Primitive&) const = default;
        bool is_gradient() const { return first != second; }
    };

    // What some glyphs spell.
    struct Text {
        std::size_t first_shape;
        glm::vec2 position;
        std::u32string letters;
        TextStyle style;
        float pixels_per_em;
    };

    // For a page of vectors, end() draws only the gradients, and the rest is left in shapes() and texts().
    void begin(Size picture, bool is_for_vectors = false);
    // Until the next call, this area of the whole stands for the picture, and shapes are cut off at its edges.
    void enter(Rect area, const PageStyle& style = {});
    // Draws what has been added since begin() into the bound target.
    void end();

    Size picture() const { return picture_; }
    float em() const { return em_; }
    const PageStyle& style() const { return style_; }
    const Inks& inks() const { return style_.inks(); }
    bool is_small() const { return style_.is_small(picture_); }
    const std::vector<Primitive>& shapes() const { return shapes_; }
    const std::vector<Text>& texts() const { return texts_; }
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
    void upload(const std::vector<Primitive>& shapes);

    Size whole_, picture_;
    glm::vec4 area_{};
    PageStyle style_;
    float em_ = 12;
    bool is_for_vectors_ = false;
    std::vector<Text> texts_;
    std::vector<Rect> not_finite_counts_;
    std::vector<Primitive> shapes_;
    std::vector<Primitive> uploaded_;
    std::optional<Resources> resources_;
};

}  // namespace warpglass
