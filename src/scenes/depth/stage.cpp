#include "scenes/depth/stage.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "kernels/depth/sensor.hpp"

namespace warpglass::depth {

Plate::Plate(Size size)
    : target(size, GL_RGBA8, gl::RenderTarget::Depth::attached), depth(gl::make_texture(size, GL_R32F)) {
    glNamedFramebufferTexture(target.framebuffer(), GL_COLOR_ATTACHMENT1, depth.name(), 0);
    constexpr std::array<GLenum, 2> both{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    glNamedFramebufferDrawBuffers(target.framebuffer(), both.size(), both.data());
}

void Stage::draw(const Plate& plate, const OrbitCamera& camera, double seconds, int columns, int seed) const {
    constexpr std::array haze{0.93F, 0.86F, 0.82F, 1.0F};
    constexpr std::array<float, 4> sky{sky_depth};
    plate.target.bind();
    glClearBufferfv(GL_COLOR, 0, haze.data());
    glClearBufferfv(GL_COLOR, 1, sky.data());
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);

    shader_.set("view_projection", camera.projection(plate.target.size(), 0.2F, 200) * camera.view());
    shader_.set("eye", camera.eye());
    shader_.set("haze", glm::vec3(haze[0], haze[1], haze[2]));
    // Every motion repeats after this long, so the shader's float never loses precision.
    shader_.set("time", static_cast<float>(std::fmod(seconds, 20 * std::numbers::pi)));
    shader_.set("seed", seed);
    shader_.set("columns", columns);
    shader_.use();
    glBindVertexArray(no_vertices_.name());

    enum Shape { ball, knot, column };
    const auto draw_grid = [&](Shape shape, glm::ivec2 cells, int copies) {
        shader_.set("shape", shape);
        shader_.set("cells", cells);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, (2 * cells.x + 4) * cells.y, copies);
    };
    draw_grid(ball, {2 * columns, columns}, 1);
    draw_grid(knot, {columns / 2, 8 * columns}, 1);
    draw_grid(column, {6, 3}, columns * columns);
}

}  // namespace warpglass::depth
