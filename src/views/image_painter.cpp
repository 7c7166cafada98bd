#include "views/image_painter.hpp"

namespace warpglass {

void ImagePainter::draw(TexelSource texels, Size size, Filter filter, const ImageRegion& region) const {
    const bool linear = filter == Filter::linear;
    const ScreenPass& pass = !texels.is_buffer ? from_texture_ : linear ? from_buffer_linear_ : from_buffer_nearest_;
    pass.set("size", glm::ivec2(size.width, size.height));
    pass.set("origin", region.origin);
    pass.set("extent", region.extent);
    glBindTextureUnit(0, texels.texture);
    glBindSampler(0, (linear ? linear_ : nearest_).name());
    pass.draw();
    glBindSampler(0, 0);
    glBindTextureUnit(0, 0);
}

}  // namespace warpglass
