#pragma once

#include <vector>

#include "gl/object.hpp"

namespace warpglass::gl {

// An off-screen framebuffer.
class RenderTarget {
public:
    enum class Depth { none, attached };

    RenderTarget() = default;
    RenderTarget(Size size, GLenum colour_format, Depth depth, int samples = 1);

    Size size() const { return size_; }
    GLuint framebuffer() const { return framebuffer_.name(); }
    GLuint colour() const { return colour_.name(); }
    GLuint depth() const { return depth_.name(); }

    // Draws go here from now on, over the whole target.
    void bind() const;

private:
    Size size_;
    Texture colour_;
    Texture depth_;
    Framebuffer framebuffer_;
};

// Turns off blending, depth testing, culling and the scissor.
void reset_draw_state();

// A framebuffer's colours as opaque pixels, top row first. Waits for GL.
std::vector<uchar4> read_pixels(GLuint framebuffer, Size size);

}  // namespace warpglass::gl
