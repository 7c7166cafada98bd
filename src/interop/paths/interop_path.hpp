#pragma once

#include "interop/path.hpp"
#include "interop/paths/registration.hpp"

namespace warpglass::detail {

// The kernel writes the mapped VBO, or for an image a mapped PBO.
// The PBO is copied into the texture only if someone asks for the texture: a shader can read the PBO itself.
class InteropPath : public Path {
public:
    InteropPath(Route& route, Storage& storage);

    GraphicsHandle prepare(Access access) override;
    Target acquire(Access access, StreamHandle stream) override;
    void publish(Access access) override;
    void flush() override;
    TexelSource texels() override;

private:
    bool is_image() const { return storage_.shape().is_image(); }

    gl::Buffer pixel_buffer_;
    gl::Texture buffer_texture_;
    Registration registration_;
    bool texture_is_stale_ = false;
};

// Each of these two modes uses the other for a resource that it cannot map itself.
PathMaker make_interop_path, make_surface_path;

}  // namespace warpglass::detail
