#pragma once

#include <string>

#include "views/shader.hpp"
#include "warpglass/interop/interop.hpp"

namespace warpglass {

// A ScreenPass that reads an image through shaders/common/texels.glsl, in any mode.
class TexelPass {
public:
    explicit TexelPass(const std::string& fragment_path)
        : from_texture_(fragment_path), from_buffer_(fragment_path, "#define FROM_BUFFER") {}

    // `prepare` gets the shader, to set its other uniforms.
    template <class Pixel, class Prepare>
    void draw(const Image<Pixel>& image, const Prepare& prepare) const {
        const TexelSource texels = image.texels();
        const ScreenPass& pass = texels.is_buffer ? from_buffer_ : from_texture_;
        pass.set("size", glm::ivec2(image.size().width, image.size().height));
        prepare(pass);
        glBindTextureUnit(0, texels.texture);
        pass.draw();
        glBindTextureUnit(0, 0);
    }

private:
    ScreenPass from_texture_, from_buffer_;
};

// By the fragment's alpha. The target's own stays.
inline void enable_blending() {
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
}

}  // namespace warpglass
