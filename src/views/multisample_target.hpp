#pragma once

#include "gl/render_target.hpp"
#include "kernels/values/colour_maps.hpp"

namespace warpglass {

// Gives triangles smooth edges: draw after begin(), and then copy the target.
class MultisampleTarget {
public:
    // Throws OutOfMemory.
    explicit MultisampleTarget(Size picture) : target_(picture, GL_RGBA8, gl::RenderTarget::Depth::attached, 4) {}

    Size size() const { return target_.size(); }
    const gl::RenderTarget& target() const { return target_; }

    // Clears it to the background, and turns the depth test on.
    void begin(Vec3 background) const {
        target_.bind();
        glClearColor(background.x, background.y, background.z, 1);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glEnable(GL_DEPTH_TEST);
    }

private:
    gl::RenderTarget target_;
};

}  // namespace warpglass
