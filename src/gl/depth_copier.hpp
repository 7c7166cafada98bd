#pragma once

#include "gl/object.hpp"

namespace warpglass::gl {

// Copies a depth texture into a GL_R32F one, and leaves the caller's bindings as they were. It takes a shader: no GL
// copy turns depth into colour, and NVIDIA's driver packs 24-bit depth into a buffer by way of the CPU.
class DepthCopier {
public:
    DepthCopier();

    void copy(GLuint depth, GLuint colour, Size size) const;

private:
    Object<Kind::program> program_;
    Sampler plain_ = make_sampler(GL_NEAREST);  // overrides any comparison or mipmapping that the texture asks for
};

}  // namespace warpglass::gl
