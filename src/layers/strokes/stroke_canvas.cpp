#include "layers/strokes/stroke_canvas.hpp"

#include <algorithm>

namespace warpglass {

void StrokeCanvas::reserve(Size picture, bool is_flat, bool builds_up) {
    const std::size_t summed = is_flat && builds_up ? picture.area() : 0;
    if (picture == picture_ && summed == sums_.size() && is_flat != image_.has_value()) return;
    Array<std::uint64_t> keys(stream_, picture.area());
    Array<unsigned> sums(stream_, summed);
    if (is_flat) {
        image_.reset();
    } else {
        if (!pass_) pass_.emplace("strokes/strokes.frag");
        image_ ? image_->resize(picture) : void(image_.emplace(interop_, picture));
    }
    stream_.synchronize();  // Kernels may still be writing the last ones.
    keys_ = std::move(keys);
    sums_ = std::move(sums);
    picture_ = picture;
}

void StrokeCanvas::release() {
    if (std::exchange(picture_, {}) == Size{}) return;
    stream_.synchronize();
    keys_ = {};
    sums_ = {};
    image_.reset();
}

strokes::Target StrokeCanvas::begin(const Viewpoint& viewpoint) {
    if (viewpoint.picture != picture_)
        throw UsageError("strokes are drawn into a picture of another size than was reserved");
    keys_.clear(stream_);
    if (sums_.size() > 0) sums_.clear(stream_);
    target_ = {keys_.data(), sums_.size() > 0 ? sums_.data() : nullptr, picture_, viewpoint.to_pixels(),
               viewpoint.is_flat() ? 0 : 1 / viewpoint.focal_length()};
    return target_;
}

void StrokeCanvas::add_output(std::vector<Use>& outputs) {
    if (image_) outputs.emplace_back(*image_);
}

void StrokeCanvas::write(const Frame& frame, float opacity) {
    if (image_) strokes::write_with_depth(stream_, target_, opacity, frame[*image_]);
}

void StrokeCanvas::draw(const Viewpoint& viewpoint) const {
    if (!image_) return;
    enable_blending();
    pass_.value().draw(*image_, [&](const Shader& shader) { shader.set("projection", viewpoint.projection()); });
    glDisable(GL_BLEND);
}

}  // namespace warpglass
