#include "layers/points/point_renderer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>

#include "core/input_error.hpp"
#include "kernels/points/density.hpp"
#include "kernels/points/nearest.hpp"
#include "kernels/points/spheres.hpp"
#include "kernels/values/picking.hpp"

namespace warpglass {
namespace {

PlacedPoints placed(const PointFrame& points) {
    return {points.rows.positions, points.camera.placement};
}

// In pixels, if the points were spread evenly over the viewport.
float spacing_on_screen(const PointFrame& points) {
    const glm::vec2 area = points.camera.viewport.size();
    return std::sqrt(area.x * area.y / static_cast<float>(points.rows.count()));
}

class SphereRenderer final : public PointRenderer {
public:
    SphereRenderer(const ViewContext& context, std::int64_t count)
        : stream_(context.stream), spheres_(context.interop, checked(count)) {
        const GLuint layout = layout_.name();
        glVertexArrayAttribFormat(layout, 0, 3, GL_FLOAT, GL_FALSE, offsetof(points::Sphere, centre));
        glVertexArrayAttribFormat(layout, 1, 4, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(points::Sphere, colour));
        glVertexArrayBindingDivisor(layout, 0, 1);
        for (const GLuint attribute : {0, 1}) {
            glVertexArrayAttribBinding(layout, attribute, 0);
            glEnableVertexArrayAttrib(layout, attribute);
        }
    }

    void reserve(std::int64_t count) override {
        if (checked(count) != spheres_.size()) spheres_.resize(checked(count));
    }

    Use output() override { return spheres_; }

    void write(const Frame& frame, const PointFrame& points) override {
        points::write_spheres(stream_, placed(points), points.colours.colouring(), frame[spheres_]);
        points.picker.request(points.rows, points.camera, [&](std::uint64_t* nearest) {
            points::pick_sphere(stream_, placed(points), points.camera.to_pixels(),
                                radius(points) * points.camera.focal_length(),
                                {points.camera.pointer->x, points.camera.pointer->y}, nearest);
        });
    }

    void draw(const Canvas& /*canvas*/, const PointFrame& points) override {
        const int height = points.camera.picture.height;
        const Rect area = points.camera.viewport;
        shader_.use();
        shader_.set("view", points.camera.view());
        shader_.set("projection", points.camera.projection());
        shader_.set("radius", radius(points));
        shader_.set("picture_height", static_cast<float>(height));
        glScissor(static_cast<int>(area.left), height - static_cast<int>(area.bottom), static_cast<int>(area.width()),
                  static_cast<int>(area.height()));
        for (const GLenum feature : {GL_SCISSOR_TEST, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE})
            glEnable(feature);
        glVertexArrayVertexBuffer(layout_.name(), 0, spheres_.name(), 0, sizeof(points::Sphere));
        glBindVertexArray(layout_.name());
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(spheres_.size()));
        glBindVertexArray(0);
        for (const GLenum feature : {GL_SCISSOR_TEST, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE})
            glDisable(feature);
    }

private:
    static std::size_t checked(std::int64_t count) {
        if (count > max_spheres)
            throw InputError(
                fmt::format("{} points are too many for spheres, whose limit is {}: set style to nearest or density",
                            count, max_spheres));
        return static_cast<std::size_t>(count);
    }

    // In placed units.
    static float radius(const PointFrame& points) {
        if (points.camera.is_flat())
            return points.size *
                   std::clamp(spacing_on_screen(points) / 5, 1.2F, points.camera.viewport.height() / 130 + 1.2F);
        return points.size * std::min(0.16F / std::cbrt(static_cast<float>(points.rows.count())), 0.03F);
    }

    const Stream& stream_;
    Buffer<points::Sphere> spheres_;
    Shader shader_{"points/sphere.vert", "points/sphere.frag"};
    gl::VertexArray layout_ = gl::make_vertex_array();
};

template <class Pixel>
class NearestRenderer : public PointRenderer {
public:
    explicit NearestRenderer(const ViewContext& context)
        : stream_(context.stream), rasteriser_(stream_, context.picture), screen_(context.interop, context.picture) {}

    Use output() override { return screen_; }

    void write(const Frame& frame, const PointFrame& points) override {
        const points::Projection projection = points.camera.to_pixels();
        rasteriser_.rasterise(placed(points), projection);
        const float radius =
            points.size * std::clamp((points.camera.is_flat() ? 0.25F : 0.6F) * spacing_on_screen(points), 0.5F, 2.5F);
        rasteriser_.shade(points.colours.colouring(), projection, radius,
                          points.camera.is_flat() ? 0 : 1 / points.camera.focal_length(), frame[screen_],
                          points.camera.style.inks().background);
        points.picker.request(points.rows, points.camera, [&](std::uint64_t* nearest) {
            stream_.copy(nearest,
                         rasteriser_.shown_key(static_cast<int>(points.camera.pointer->x),
                                               static_cast<int>(points.camera.pointer->y)),
                         sizeof *nearest);
        });
    }

    void draw(const Canvas& canvas, const PointFrame& /*points*/) override {
        canvas.painter.draw(screen_, Filter::nearest);
    }

protected:
    const Stream& stream_;
    points::NearestRasteriser rasteriser_;
    Image<Pixel> screen_;
};

class NearestWithDepthRenderer final : public NearestRenderer<float2> {
public:
    using NearestRenderer::NearestRenderer;

    void draw(const Canvas& /*canvas*/, const PointFrame& points) override {
        pass_.draw(screen_, [&](const Shader& shader) { shader.set("projection", points.camera.projection()); });
    }

private:
    TexelPass pass_{"points/nearest.frag"};
};

class DensityRenderer final : public PointRenderer {
public:
    explicit DensityRenderer(const ViewContext& context)
        : rasteriser_(context.stream, context.picture),
          colours_(without_notices(context)),
          screen_(context.interop, context.picture),
          count_(context.stream),
          counts_(ArrayView::dense(rasteriser_.counts().data(), ElementType::uint32,
                                   {static_cast<std::int64_t>(rasteriser_.counts().size())})) {}

    // Counts span many powers of ten.
    void update(const Settings& settings) override {
        Settings logarithmic = settings;
        logarithmic.adopt(keys::log_scale.name, true);
        colours_.update(logarithmic);
    }

    Use output() override { return screen_; }

    void write(const Frame& frame, const PointFrame& points) override {
        rasteriser_.rasterise(placed(points), points.camera.to_pixels());
        colours_.show(counts_);
        colours_.refresh();
        rasteriser_.shade(colours_.scale(), frame[screen_], points.camera.style.inks().background);
        is_pointed_at_ = points.camera.pointer.has_value();
        if (!points.camera.pointer) return;
        const ArrayView count = counts_.slice(0,
                                              rasteriser_.layout().index(static_cast<int>(points.camera.pointer->x),
                                                                         static_cast<int>(points.camera.pointer->y)),
                                              1);
        count_.request({&count, 1}, {});
    }

    void draw(const Canvas& canvas, const PointFrame& /*points*/) override {
        canvas.painter.draw(screen_, Filter::nearest);
    }

    std::vector<Stat> probe() override {
        const std::optional<ProbedElements>& probed = count_.latest();
        if (!probed || !is_pointed_at_) return {};
        return {{"count", "Points in this pixel", static_cast<std::int64_t>(probed->number(0))}};
    }

    ColourMapping* own_colours() override { return &colours_; }

private:
    points::DensityRasteriser rasteriser_;
    ColourMapping colours_;
    Image<uchar4> screen_;
    ElementQuery count_;
    ArrayView counts_;
    bool is_pointed_at_ = false;
};

}  // namespace

std::unique_ptr<PointRenderer> PointRenderer::create(PointStyle style, const ViewContext& context, std::int64_t count) {
    if (style == PointStyle::spheres) return std::make_unique<SphereRenderer>(context, count);
    if (style == PointStyle::nearest) return std::make_unique<NearestRenderer<uchar4>>(context);
    if (style == PointStyle::nearest_with_depth) return std::make_unique<NearestWithDepthRenderer>(context);
    return std::make_unique<DensityRenderer>(context);
}

}  // namespace warpglass
