#include "views/legend/overlay.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>

namespace warpglass {
namespace {

std::u32string letters_of(std::string_view text) try {
    // Most texts are numbers, and the general way takes longer than drawing them does.
    if (std::ranges::all_of(text, [](unsigned char letter) { return letter < 128; })) return {text.begin(), text.end()};
    return std::filesystem::path(std::u8string(text.begin(), text.end())).u32string();
} catch (const std::filesystem::filesystem_error&) {
    return U"(not UTF-8)";
}

}  // namespace

Overlay::Resources::Resources() {
    const auto attribute = [&](GLuint index, GLint floats, std::size_t offset) {
        glEnableVertexArrayAttrib(layout.name(), index);
        glVertexArrayAttribFormat(layout.name(), index, floats, GL_FLOAT, GL_FALSE, offset);
        glVertexArrayAttribBinding(layout.name(), index, 0);
    };
    attribute(0, 4, offsetof(Primitive, ends));
    attribute(1, 4, offsetof(Primitive, first));
    attribute(2, 4, offsetof(Primitive, second));
    attribute(3, 3, offsetof(Primitive, detail));
    attribute(4, 4, offsetof(Primitive, area));
    glVertexArrayBindingDivisor(layout.name(), 0, 1);
}

void Overlay::begin(Size picture, bool is_for_vectors) {
    is_for_vectors_ = is_for_vectors;
    texts_.clear();
    whole_ = picture;
    enter(Rect::of(picture));
    shapes_.clear();
    not_finite_counts_.clear();
    if (resources_) resources_->atlas.make_room();
}

void Overlay::enter(Rect area, const PageStyle& style) {
    style_ = style;
    area_ = {area.left, area.top, area.right, area.bottom};
    picture_ = {static_cast<int>(area.width()), static_cast<int>(area.height())};
    em_ = style.text_size(picture_);
}

void Overlay::end() {
    std::vector<Primitive> gradients;
    if (is_for_vectors_) std::ranges::copy_if(shapes_, std::back_inserter(gradients), &Primitive::is_gradient);
    const std::vector<Primitive>& shapes = is_for_vectors_ ? gradients : shapes_;
    if (shapes.empty()) return;
    if (shapes != uploaded_) upload(shapes);
    const Resources& gpu = resources();
    gpu.shader.set("picture", glm::vec2(whole_.width, whole_.height));
    gpu.shader.use();
    glBindTextureUnit(0, gpu.atlas.texture());
    glBindVertexArray(gpu.layout.name());
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(shapes.size()));
    glDisable(GL_BLEND);
    glBindTextureUnit(0, 0);
}

void Overlay::upload(const std::vector<Primitive>& shapes) {
    Resources& gpu = resources();
    if (shapes.size() > gpu.capacity) {
        const std::size_t capacity = std::max<std::size_t>(2 * shapes.size(), 1024);
        gpu.buffer = gl::make_buffer(capacity * sizeof(Primitive), GL_DYNAMIC_STORAGE_BIT);
        gpu.capacity = capacity;
        glVertexArrayVertexBuffer(gpu.layout.name(), 0, gpu.buffer.name(), 0, sizeof(Primitive));
    }
    glNamedBufferSubData(gpu.buffer.name(), 0, static_cast<GLsizeiptr>(shapes.size() * sizeof(Primitive)),
                         shapes.data());
    uploaded_ = shapes;
}

void Overlay::add(Form form, glm::vec4 ends, Ink first, Ink second, glm::vec2 detail) {
    shapes_.push_back({ends, first, second, area_, detail, static_cast<float>(form)});
}

void Overlay::gradient(Rect area, Ink top, Ink bottom) {
    add(Form::rectangle, {area.left, area.top, area.right, area.bottom}, top, bottom);
}

void Overlay::outline(Rect area, Ink ink) {
    const Rect outer = area.grown(hairline());
    fill({outer.left, outer.top, outer.right, area.top}, ink);
    fill({outer.left, area.bottom, outer.right, outer.bottom}, ink);
    fill({outer.left, area.top, area.left, area.bottom}, ink);
    fill({area.right, area.top, outer.right, area.bottom}, ink);
}

void Overlay::line(glm::vec2 from, glm::vec2 to, float width, Ink ink) {
    add(Form::line, {from, to}, ink, ink, {width / 2, 0});
}

void Overlay::text(glm::vec2 position, std::string_view text, const TextStyle& style) {
    const float pixels = std::round(em_ * style.scale);
    const Ink ink = style.ink.value_or(inks().label);
    const auto turned = [&](glm::vec2 way) { return style.runs_up ? glm::vec2(way.y, -way.x) : way; };
    glm::vec2 pen =
        position + turned({-style.anchor.x * width_of(text, style), (1 - style.anchor.y) * capital_height * pixels});
    const std::size_t first_shape = shapes_.size();
    for (const char32_t letter : letters_of(text)) {
        const GlyphAtlas::Glyph& glyph = resources().atlas.glyph(letter, style.typeface, static_cast<int>(pixels));
        const glm::vec2 corner = glm::vec2(std::round(pen.x), std::round(pen.y)) + turned(glyph.offset);
        if (glyph.size.x > 0)
            add(style.runs_up ? Form::turned_glyph : Form::glyph, {corner, corner + turned(glyph.size)}, ink, ink,
                glyph.corner);
        pen += turned({glyph.advance, 0});
    }
    if (is_for_vectors_ && shapes_.size() > first_shape)
        texts_.push_back({first_shape, position, letters_of(text), style, pixels});
}

float Overlay::width_of(std::string_view text, const TextStyle& style) {
    const auto pixels = static_cast<int>(std::round(em_ * style.scale));
    float width = 0;
    for (const char32_t letter : letters_of(text))
        width += resources().atlas.glyph(letter, style.typeface, pixels).advance;
    return width;
}

}  // namespace warpglass
