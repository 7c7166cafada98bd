#include "gl/render_target.hpp"

#include <algorithm>

#include "gl/pixel_transfer.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass::gl {

RenderTarget::RenderTarget(Size size, GLenum colour_format, Depth depth, int samples)
    : size_(size), framebuffer_(make_framebuffer()) {
    const auto attachment = [&](GLenum format) {
        return samples == 1 ? make_texture(size, format) : make_multisample_texture(size, format, samples);
    };
    colour_ = attachment(colour_format);
    glNamedFramebufferTexture(framebuffer(), GL_COLOR_ATTACHMENT0, colour(), 0);
    if (depth == Depth::attached) {
        depth_ = attachment(GL_DEPTH_COMPONENT32F);
        glNamedFramebufferTexture(framebuffer(), GL_DEPTH_ATTACHMENT, depth_.name(), 0);
    }
    if (glCheckNamedFramebufferStatus(framebuffer(), GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw Error("OpenGL cannot draw into a framebuffer of this size and format");
    }
}

void RenderTarget::bind() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer());
    glViewport(0, 0, size_.width, size_.height);
}

void reset_draw_state() {
    for (const GLenum feature : {GL_BLEND, GL_DEPTH_TEST, GL_CULL_FACE, GL_SCISSOR_TEST}) glDisable(feature);
    glDepthMask(GL_TRUE);
}

std::vector<uchar4> read_pixels(GLuint framebuffer, Size size) {
    std::vector<uchar4> pixels(size.area());
    const PixelTransfer transfer(PixelTransfer::Direction::from_texture);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    const auto row = [&](std::ptrdiff_t y) { return pixels.begin() + y * size.width; };
    for (int y = 0; y < size.height / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(size.height - 1 - y));
    for (uchar4& pixel : pixels) pixel.w = 255;
    return pixels;
}

}  // namespace warpglass::gl
