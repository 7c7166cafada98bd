#pragma once

#include <optional>

#include "gl/depth_copier.hpp"
#include "warpglass/interop/resource.hpp"

namespace warpglass::detail {

GLenum internal_format_of(PixelFormat format);

// The GL buffer or texture that holds a resource's contents, whatever the mode.
class Storage {
public:
    explicit Storage(const Shape& shape);

    const Shape& shape() const { return shape_; }
    GLuint name() const { return name_; }
    // False for a texture that CUDA would refuse.
    bool maps_as_texture() const { return shape_.is_image() && shape_.quirk != Quirk::srgb; }

    // For an adopted depth texture, whose contents are read from a copy.
    void refresh();
    void clear();
    void upload(const void* host);
    void download(void* host) const;
    void copy_from(GLuint buffer, std::size_t offset);
    void copy_to(GLuint buffer, std::size_t offset) const;

private:
    void unpack(GLuint buffer, const void* pixels);
    void pack(GLuint buffer, void* pixels) const;

    Shape shape_;
    GLuint name_;
    gl::Buffer buffer_;  // for a sealed buffer, where uploads go first
    mutable gl::Buffer download_buffer_;
    gl::Texture texture_;
    std::optional<gl::DepthCopier> depth_copier_;
};

}  // namespace warpglass::detail
