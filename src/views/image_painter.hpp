#pragma once

#include <glm/vec2.hpp>

#include "views/shader.hpp"
#include "warpglass/interop/resource.hpp"

namespace warpglass {

enum class Filter { nearest, linear };

// A rectangle in an image's pixels.
struct ImageRegion {
    glm::vec2 origin;
    glm::vec2 extent;
};

// Stretches an image over the viewport, row 0 at the top, straight from wherever the buffer mode left its pixels.
class ImagePainter {
public:
    void draw(const ImageResource& image, Filter filter) const { draw(image.texels(), image.size(), filter); }
    void draw(const ImageResource& image, Filter filter, const ImageRegion& region) const {
        draw(image.texels(), image.size(), filter, region);
    }
    void draw(TexelSource texels, Size size, Filter filter) const {
        draw(texels, size, filter, {{0, 0}, {size.width, size.height}});
    }
    void draw(TexelSource texels, Size size, Filter filter, const ImageRegion& region) const;

private:
    ScreenPass from_texture_{"common/image.frag"};
    ScreenPass from_buffer_nearest_{"common/image.frag", "#define FROM_BUFFER"};
    ScreenPass from_buffer_linear_{"common/image.frag", "#define FROM_BUFFER\n#define LINEAR"};
    gl::Sampler nearest_ = gl::make_sampler(GL_NEAREST);
    gl::Sampler linear_ = gl::make_sampler(GL_LINEAR);
};

}  // namespace warpglass
