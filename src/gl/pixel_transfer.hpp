#pragma once

#include <array>

#include "gl/api.hpp"

namespace warpglass::gl {

// Sets GL up to move tightly packed pixels, and puts the caller's settings back at the end of the scope.
class PixelTransfer {
public:
    enum class Direction { to_texture, from_texture };

    // With a buffer, the pointer given to the transfer is an offset into it.
    explicit PixelTransfer(Direction direction, GLuint buffer = 0);
    ~PixelTransfer();
    PixelTransfer(const PixelTransfer&) = delete;
    PixelTransfer& operator=(const PixelTransfer&) = delete;

private:
    struct Setting {
        GLenum name;
        GLint wanted;
        GLint saved = 0;
    };

    GLenum target_;
    GLuint saved_buffer_;
    std::array<Setting, 5> settings_;
};

}  // namespace warpglass::gl
