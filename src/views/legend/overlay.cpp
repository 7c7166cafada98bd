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

float text_size_for(Size picture) {
    return std::round(
        std::clamp(static_cast<float>(std::min(picture.height, picture.width * 3 / 4)) / 54, 11.0F, 128.0F));
}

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

void Overlay::begin(Size picture) {
    whole_ = picture;
    enter(Rect::of(picture));
    shapes_.clear();
    not_finite_counts_.clear();
    if (resources_) resources_->atlas.make_room();
}

void Overlay::enter(Rect area) {
    area_ = {area.left, area.top, area.right, area.bottom};
    picture_ = {static_cast<int>(area.width()), static_cast<int>(area.height())};
    em_ = text_size_for(picture_);
}

void Overlay::end() {
    if (shapes_.empty()) return;
    if (shapes_ != uploaded_) upload();
    const Resources& gpu = resources();
    gpu.shader.set("picture", glm::vec2(whole_.width, whole_.height));
    gpu.shader.use();
    glBindTextureUnit(0, gpu.atlas.texture());
    glBindVertexArray(gpu.layout.name());
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(shapes_.size()));
    glDisable(GL_BLEND);
    glBindTextureUnit(0, 0);
}

void Overlay::upload() {
    Resources& gpu = resources();
    if (shapes_.size() > gpu.capacity) {
        const std::size_t capacity = std::max<std::size_t>(2 * shapes_.size(), 1024);
        gpu.buffer = gl::make_buffer(capacity * sizeof(Primitive), GL_DYNAMIC_STORAGE_BIT);
        gpu.capacity = capacity;
        glVertexArrayVertexBuffer(gpu.layout.name(), 0, gpu.buffer.name(), 0, sizeof(Primitive));
    }
    glNamedBufferSubData(gpu.buffer.name(), 0, static_cast<GLsizeiptr>(shapes_.size() * sizeof(Primitive)),
                         shapes_.data());
    uploaded_ = shapes_;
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
    constexpr float capital_height = 0.73F;
    const float pixels = std::round(em_ * style.scale);
    glm::vec2 pen =
        position + glm::vec2(-style.anchor.x * width_of(text, style), (1 - style.anchor.y) * capital_height * pixels);
    for (const char32_t letter : letters_of(text)) {
        const GlyphAtlas::Glyph& glyph = resources().atlas.glyph(letter, style.typeface, static_cast<int>(pixels));
        const glm::vec2 corner = glm::vec2(std::round(pen.x), std::round(pen.y)) + glm::vec2(glyph.offset);
        if (glyph.size.x > 0)
            add(Form::glyph, {corner, corner + glm::vec2(glyph.size)}, style.ink, style.ink, glyph.corner);
        pen.x += glyph.advance;
    }
}

float Overlay::width_of(std::string_view text, const TextStyle& style) {
    const auto pixels = static_cast<int>(std::round(em_ * style.scale));
    float width = 0;
    for (const char32_t letter : letters_of(text))
        width += resources().atlas.glyph(letter, style.typeface, pixels).advance;
    return width;
}

}  // namespace warpglass
