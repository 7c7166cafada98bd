#include <glm/gtc/matrix_access.hpp>

#include "kernels/nbody/splat_rasteriser.hpp"
#include "scenes/nbody/renderer.hpp"

namespace warpglass::nbody {
namespace {

Lens lens_for(const SkyView& view, Size picture) {
    const glm::mat4 matrix = view.camera.view();
    const auto point = [](glm::vec4 row) { return Point<float>{row.x, row.y, row.z, row.w}; };
    return {point(glm::row(matrix, 0)), point(glm::row(matrix, 1)), point(-glm::row(matrix, 2)),
            view.focal_length(picture), view.exposure};
}

class SplatRenderer final : public Renderer {
public:
    SplatRenderer(const SceneContext& context, std::span<const Appearance> appearances)
        : stream_(context.stream),
          appearances_(stream_, appearances),
          points_(stream_, appearances.size()),
          rasteriser_(std::make_unique<SplatRasteriser>(stream_, context.picture)),
          picture_(context.interop, context.picture) {}

    void resize(Size picture) override {
        auto rasteriser = std::make_unique<SplatRasteriser>(stream_, picture);
        picture_.resize(picture);
        rasteriser_ = std::move(rasteriser);
    }

    std::span<const Use> outputs() override { return {&output_, 1}; }

    void write(const Frame& frame, const Trails& points, const SkyView& view) override {
        points.write(points_.data());
        rasteriser_->expose(points_.data(), appearances_.data(), points_.size(), lens_for(view, picture_.size()),
                            frame[picture_]);
    }

    void draw(const Canvas& canvas, const SkyView& /*view*/) override { canvas.painter.draw(picture_, canvas.filter); }

private:
    const Stream& stream_;
    Array<Appearance> appearances_;
    Array<Point<float>> points_;
    std::unique_ptr<SplatRasteriser> rasteriser_;
    Image<uchar4> picture_;
    Use output_{picture_};
};

}  // namespace

std::unique_ptr<Renderer> make_splat_renderer(const SceneContext& context, std::span<const Appearance> appearances) {
    return std::make_unique<SplatRenderer>(context, appearances);
}

}  // namespace warpglass::nbody
