// Blending is what costs time, so the smooth light of unresolved stars is summed in high dynamic range on a small
// target and developed there; the widest patches join the bloom on a smaller one still. Only single stars are drawn at
// full size, over that.
#include <algorithm>
#include <cstddef>

#include "scenes/nbody/renderer.hpp"

namespace warpglass::nbody {
namespace {

struct Layers {
    Layers(Size picture, std::size_t points) {
        // Half floats blend faster, but stop growing when thousands of points fall on one pixel.
        const GLenum sums = points <= 300000 ? GL_RGBA16F : GL_RGBA32F;
        const int shrink = std::max(2, divide_up(picture.height, 540));
        const Size size{divide_up(picture.width, shrink), divide_up(picture.height, shrink)};
        light = {size, sums, gl::RenderTarget::Depth::none};
        developed = {size, GL_RGBA8, gl::RenderTarget::Depth::none};
        bloom = {{divide_up(size.width, 4), divide_up(size.height, 4)}, sums, gl::RenderTarget::Depth::none};
        half_blurred = {bloom.size(), GL_RGBA16F, gl::RenderTarget::Depth::none};
    }

    gl::RenderTarget light, developed, bloom, half_blurred;
};

// The indices of the points that are drawn: first the patches, then the single stars.
struct DrawOrder {
    explicit DrawOrder(std::span<const Appearance> appearances) {
        std::vector<GLuint> order;
        for (const bool sharp : {false, true}) {
            patches = static_cast<GLsizei>(order.size());
            for (GLuint i = 0; i < appearances.size(); ++i) {
                if (appearances[i].luminosity > 0 && (appearances[i].radius == 0) == sharp) order.push_back(i);
            }
        }
        stars = static_cast<GLsizei>(order.size()) - patches;
        order.push_back(0);  // A buffer cannot be empty.
        indices = gl::make_buffer<GLuint>(order);
    }

    gl::Buffer indices;
    GLsizei patches = 0, stars = 0;
};

class StarRenderer final : public Renderer {
public:
    StarRenderer(const SceneContext& context, std::span<const Appearance> appearances)
        : positions_(context.interop, appearances.size()),
          appearances_(gl::make_buffer(appearances)),
          order_(appearances),
          layers_(context.picture, appearances.size()) {
        const GLuint layout = layout_.name();
        glVertexArrayElementBuffer(layout, order_.indices.name());
        glVertexArrayVertexBuffer(layout, 1, appearances_.name(), 0, sizeof(Appearance));
        glVertexArrayAttribFormat(layout, 0, 3, GL_FLOAT, GL_FALSE, 0);
        glVertexArrayAttribFormat(layout, 1, 2, GL_FLOAT, GL_FALSE, offsetof(Appearance, luminosity));
        glVertexArrayAttribFormat(layout, 2, 4, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(Appearance, red));
        for (GLuint attribute = 0; attribute < 3; ++attribute) {
            glVertexArrayAttribBinding(layout, attribute, attribute == 0 ? 0 : 1);
            glEnableVertexArrayAttrib(layout, attribute);
        }
    }

    void resize(Size picture) override { layers_ = Layers(picture, positions_.size()); }
    std::span<const Use> outputs() override { return {&output_, 1}; }
    void write(const Frame& frame, const Trails& points, const SkyView& /*view*/) override {
        points.write(frame[positions_].data());
    }

    void draw(const Canvas& canvas, const SkyView& view) override {
        // The buffer's name changes with the mode.
        glVertexArrayVertexBuffer(layout_.name(), 0, positions_.name(), 0, sizeof(Point<float>));
        const Size picture = canvas.target.size();
        constexpr float nothing[4]{};
        glClearNamedFramebufferfv(layers_.light.framebuffer(), GL_COLOR, 0, nothing);
        patch_.set("fine_height", static_cast<float>(layers_.light.size().height));
        draw_points(patch_, layers_.light, picture, view, GL_ONE, 0, order_.patches + order_.stars);

        run(shrink_, layers_.light, layers_.bloom);
        blur_.set("direction", glm::vec2(1, 0));
        run(blur_, layers_.bloom, layers_.half_blurred);
        blur_.set("direction", glm::vec2(0, 1));
        run(blur_, layers_.half_blurred, layers_.bloom);
        draw_points(patch_, layers_.bloom, picture, view, GL_ONE, 0, order_.patches);
        glBindTextureUnit(1, layers_.bloom.colour());
        develop_.set("exposure", view.exposure);
        run(develop_, layers_.light, layers_.developed);

        const Size small = layers_.developed.size();
        glBlitNamedFramebuffer(layers_.developed.framebuffer(), canvas.target.framebuffer(), 0, 0, small.width,
                               small.height, 0, 0, picture.width, picture.height, GL_COLOR_BUFFER_BIT,
                               canvas.filter == Filter::linear ? GL_LINEAR : GL_NEAREST);
        draw_points(star_, canvas.target, picture, view, GL_ONE_MINUS_SRC_COLOR, order_.patches, order_.stars);
    }

private:
    static void run(const ScreenPass& pass, const gl::RenderTarget& from, const gl::RenderTarget& to) {
        to.bind();
        glBindTextureUnit(0, from.colour());
        pass.draw();
    }

    void draw_points(const Shader& shader, const gl::RenderTarget& target, Size picture, const SkyView& view,
                     GLenum kept, GLsizei first, GLsizei count) const {
        target.bind();
        view.begin_points(shader, picture, target.size(), kept);
        glBindVertexArray(layout_.name());
        glDrawElements(GL_POINTS, count, GL_UNSIGNED_INT, reinterpret_cast<const void*>(first * sizeof(GLuint)));
        glDisable(GL_BLEND);
    }

    Buffer<Point<float>> positions_;
    Use output_{positions_};
    gl::Buffer appearances_;
    DrawOrder order_;
    gl::VertexArray layout_ = gl::make_vertex_array();
    Layers layers_;
    Shader patch_{"nbody/patch.vert", "nbody/patch.frag"};
    Shader star_{"nbody/star.vert", "nbody/star.frag"};
    ScreenPass shrink_{"nbody/shrink.frag"};
    ScreenPass blur_{"nbody/blur.frag"};
    ScreenPass develop_{"nbody/develop.frag"};
};

}  // namespace

std::unique_ptr<Renderer> make_star_renderer(const SceneContext& context, std::span<const Appearance> appearances) {
    return std::make_unique<StarRenderer>(context, appearances);
}

}  // namespace warpglass::nbody
