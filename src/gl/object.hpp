// Move-only owners of GL objects. An empty owner needs no context.
#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "gl/api.hpp"
#include "warpglass/compute/types.hpp"

namespace warpglass::gl {

enum class Kind { buffer, texture, sampler, framebuffer, vertex_array, query, shader, program };

void destroy(Kind kind, GLuint name) noexcept;

// How many objects of all kinds this process's owners hold, for finding leaks.
int live_objects();
void count_new_object() noexcept;

template <Kind kind>
class Object {
public:
    Object() = default;
    // Takes ownership.
    explicit Object(GLuint name) : name_(name) {
        if (name_ != 0) count_new_object();
    }
    Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    Object& operator=(Object&& other) noexcept {
        Object replaced(std::move(other));
        std::swap(name_, replaced.name_);
        return *this;
    }
    ~Object() {
        if (name_ != 0) destroy(kind, name_);
    }

    GLuint name() const { return name_; }

private:
    GLuint name_ = 0;
};

using Buffer = Object<Kind::buffer>;
using Texture = Object<Kind::texture>;
using Sampler = Object<Kind::sampler>;
using Framebuffer = Object<Kind::framebuffer>;
using VertexArray = Object<Kind::vertex_array>;
using Query = Object<Kind::query>;

// Buffers and textures have immutable storage, and throw OutOfMemory.
Buffer make_buffer(std::size_t bytes, GLbitfield flags = 0, const void* contents = nullptr);
template <class T>
Buffer make_buffer(std::span<const T> contents) {
    return make_buffer(contents.size_bytes(), 0, contents.data());
}
// Filtered linearly and clamped.
Texture make_texture(Size size, GLenum internal_format, int levels = 1);
Texture make_multisample_texture(Size size, GLenum internal_format, int samples);
Texture make_buffer_texture(GLuint buffer, GLenum internal_format);
Sampler make_sampler(GLenum filter, GLenum wrap = GL_CLAMP_TO_EDGE);
Framebuffer make_framebuffer();
VertexArray make_vertex_array();
Query make_query(GLenum target);

}  // namespace warpglass::gl
