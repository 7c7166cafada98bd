#include "gl/object.hpp"

#include <algorithm>
#include <atomic>
#include <string>

#include "core/bytes_text.hpp"
#include "gl/context.hpp"
#include "warpglass/compute/error.hpp"
#include "warpglass/compute/memory.hpp"

namespace warpglass::gl {
namespace {

std::atomic<int> live_count = 0;

template <Kind kind, class Create, class... Target>
Object<kind> create(Create create_names, Target... target) {
    GLuint name = 0;
    create_names(target..., 1, &name);
    return Object<kind>(name);
}

// Storage is checked by asking the object, not glGetError, which would swallow the caller's pending error.
OutOfMemory no_room_for(const std::string& what) {
    glGetError();
    return OutOfMemory("OpenGL has no room for " + what);
}

}  // namespace

int live_objects() {
    return live_count;
}

void count_new_object() noexcept {
    ++live_count;
}

void destroy(Kind kind, GLuint name) noexcept {
    --live_count;
    switch (kind) {
        case Kind::buffer: return glDeleteBuffers(1, &name);
        case Kind::texture: return glDeleteTextures(1, &name);
        case Kind::sampler: return glDeleteSamplers(1, &name);
        case Kind::framebuffer: return glDeleteFramebuffers(1, &name);
        case Kind::vertex_array: return glDeleteVertexArrays(1, &name);
        case Kind::query: return glDeleteQueries(1, &name);
        case Kind::shader: return glDeleteShader(name);
        case Kind::program: return glDeleteProgram(name);
    }
}

Buffer make_buffer(std::size_t bytes, GLbitfield flags, const void* contents) {
    Buffer buffer = create<Kind::buffer>(glCreateBuffers);
    const auto wanted = static_cast<GLsizeiptr>(std::max<std::size_t>(bytes, 1));  // GL refuses empty storage
    glNamedBufferStorage(buffer.name(), wanted, bytes == 0 ? nullptr : contents, flags);
    GLint64 granted = 0;
    glGetNamedBufferParameteri64v(buffer.name(), GL_BUFFER_SIZE, &granted);
    if (granted != wanted) throw no_room_for("a buffer of " + bytes_text(bytes));
    return buffer;
}

Texture make_texture(Size size, GLenum internal_format, int levels) {
    const std::string what = "a picture of " + std::to_string(size.width) + "x" + std::to_string(size.height);
    const int limit = integer(GL_MAX_TEXTURE_SIZE);
    if (size.width > limit || size.height > limit) {
        throw OutOfMemory(what + " is too large: this OpenGL allows " + std::to_string(limit) + " pixels a side");
    }
    Texture texture = create<Kind::texture>(glCreateTextures, GL_TEXTURE_2D);
    glTextureStorage2D(texture.name(), levels, internal_format, size.width, size.height);
    GLint granted = 0;
    glGetTextureLevelParameteriv(texture.name(), 0, GL_TEXTURE_WIDTH, &granted);
    if (granted != size.width) throw no_room_for(what);
    glTextureParameteri(texture.name(), GL_TEXTURE_MIN_FILTER, levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    glTextureParameteri(texture.name(), GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTextureParameteri(texture.name(), GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

Texture make_multisample_texture(Size size, GLenum internal_format, int samples) {
    Texture texture = create<Kind::texture>(glCreateTextures, GL_TEXTURE_2D_MULTISAMPLE);
    glTextureStorage2DMultisample(texture.name(), std::min(samples, integer(GL_MAX_SAMPLES)), internal_format,
                                  size.width, size.height, GL_TRUE);
    GLint granted = 0;
    glGetTextureLevelParameteriv(texture.name(), 0, GL_TEXTURE_WIDTH, &granted);
    if (granted != size.width) throw no_room_for("a multisampled picture");
    return texture;
}

Texture make_buffer_texture(GLuint buffer, GLenum internal_format) {
    Texture texture = create<Kind::texture>(glCreateTextures, GL_TEXTURE_BUFFER);
    glTextureBuffer(texture.name(), internal_format, buffer);
    return texture;
}

Sampler make_sampler(GLenum filter, GLenum wrap) {
    Sampler sampler = create<Kind::sampler>(glCreateSamplers);
    glSamplerParameteri(sampler.name(), GL_TEXTURE_MIN_FILTER, static_cast<GLint>(filter));
    glSamplerParameteri(sampler.name(), GL_TEXTURE_MAG_FILTER, filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(sampler.name(), GL_TEXTURE_WRAP_S, static_cast<GLint>(wrap));
    glSamplerParameteri(sampler.name(), GL_TEXTURE_WRAP_T, static_cast<GLint>(wrap));
    return sampler;
}

Framebuffer make_framebuffer() {
    return create<Kind::framebuffer>(glCreateFramebuffers);
}

VertexArray make_vertex_array() {
    return create<Kind::vertex_array>(glCreateVertexArrays);
}

Query make_query(GLenum target) {
    return create<Kind::query>(glCreateQueries, target);
}

}  // namespace warpglass::gl
