#pragma once

#include "../gl/object.hpp"
#include "resource.hpp"

namespace warpglass::detail {

// The GL buffer or texture that holds a resource's contents, whatever the mode.
class Storage {
public:
    explicit Storage(const Shape& shape);

    const Shape& shape() const { return shape_; }
    GLuint name() const { return shape_.is_image() ? texture_.name() : buffer_.name(); }
    GLenum internal_format() const;

    void clear();
    void upload(const void* host);
    void download(void* host) const;
    void copy_from(GLuint buffer, std::size_t offset);
    void copy_to(GLuint buffer, std::size_t offset) const;

private:
    void unpack(GLuint buffer, const void* pixels);
    void pack(GLuint buffer, void* pixels) const;

    Shape shape_;
    gl::Buffer buffer_;
    gl::Texture texture_;
};

}  // namespace warpglass::detail
