#include "interop/adoption.hpp"

#include <string>

#include "gl/workarounds.hpp"
#include "interop/storage.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass::detail {
namespace {

[[noreturn]] void refuse(const char* kind, unsigned name, const std::string& cause) {
    throw UsageError(std::string("cannot adopt ") + kind + " " + std::to_string(name) + ": " + cause);
}

GLint64 buffer_parameter(GLuint buffer, GLenum name) {
    GLint64 value = 0;
    glGetNamedBufferParameteri64v(buffer, name, &value);
    return value;
}

GLint level_parameter(GLuint texture, GLenum name) {
    GLint value = 0;
    glGetTextureLevelParameteriv(texture, 0, name, &value);
    return value;
}

}  // namespace

Shape shape_of_buffer(unsigned buffer, std::size_t element_bytes) {
    if (glIsBuffer(buffer) == GL_FALSE) refuse("buffer", buffer, "this context has no such buffer");
    const auto bytes = static_cast<std::size_t>(buffer_parameter(buffer, GL_BUFFER_SIZE));
    if (bytes == 0) refuse("buffer", buffer, "it has no storage yet");
    if (buffer_parameter(buffer, GL_BUFFER_MAPPED) != 0) refuse("buffer", buffer, "OpenGL has it mapped");
    if (bytes % element_bytes != 0) {
        refuse("buffer", buffer,
               "its " + std::to_string(bytes) + " bytes are not a whole number of " + std::to_string(element_bytes) +
                   "-byte elements");
    }
    const bool takes_uploads = buffer_parameter(buffer, GL_BUFFER_IMMUTABLE_STORAGE) == 0 ||
                               (buffer_parameter(buffer, GL_BUFFER_STORAGE_FLAGS) & GL_DYNAMIC_STORAGE_BIT) != 0;
    return {bytes / element_bytes, 1, element_bytes, {}, buffer, takes_uploads ? Quirk::none : Quirk::sealed};
}

Shape shape_of_texture(unsigned texture, PixelFormat format) {
    if (glIsTexture(texture) == GL_FALSE) refuse("texture", texture, "this context has no such texture");
    if (!gl::is_2d_texture(texture)) refuse("texture", texture, "it is not a GL_TEXTURE_2D");
    const Size size{level_parameter(texture, GL_TEXTURE_WIDTH), level_parameter(texture, GL_TEXTURE_HEIGHT)};
    if (size.area() == 0) refuse("texture", texture, "it has no storage yet");

    Shape shape = image_shape(size, format);
    shape.adopted = texture;
    const auto found = static_cast<GLenum>(level_parameter(texture, GL_TEXTURE_INTERNAL_FORMAT));
    const GLenum wanted = internal_format_of(format);
    if (level_parameter(texture, GL_TEXTURE_DEPTH_SIZE) != 0) {
        if (wanted != GL_R32F) refuse("texture", texture, "it holds depth, which is shared as an Image<float>");
        shape.quirk = Quirk::depth;
    } else if (wanted == GL_RGBA8 && found == GL_SRGB8_ALPHA8) {
        shape.quirk = Quirk::srgb;
    } else if (found != wanted && !(wanted == GL_RGBA8 && found == GL_RGBA)) {
        refuse("texture", texture,
               "its format does not match the pixel type; CUDA shares GL_R, GL_RG and GL_RGBA as 8, 16F or 32F");
    }
    return shape;
}

}  // namespace warpglass::detail
