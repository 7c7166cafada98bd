#include "scenes/live/vertex_renderer.hpp"

#include <array>

namespace warpglass::live {

VertexRenderer::VertexRenderer(Shape shape)
    : shape_(shape),
      shader_("live/vertex.vert", "live/vertex.frag", shape.output == Output::mesh ? "#define MESH" : "") {}

void VertexRenderer::draw(GLuint vertices, const OrbitCamera& camera, Size picture) const {
    constexpr std::array night{0.015F, 0.018F, 0.028F, 1.0F};
    glClearBufferfv(GL_COLOR, 0, night.data());
    shader_.use();
    shader_.set("view_projection",
                camera.projection(picture, camera.distance / 100, camera.distance * 100) * camera.view());
    glBindVertexArray(no_attributes_.name());
    // As storage, not attributes, so that a vertex can find its normal from its neighbours.
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, vertices);
    const auto [columns, rows] = shape_.extent;
    if (shape_.output == Output::points) {
        glEnable(GL_BLEND);
        glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_COLOR);
        glDrawArrays(GL_POINTS, 0, columns);
    } else {
        shader_.set("grid", glm::ivec2(columns, rows));
        shader_.set("eye", camera.eye());
        glClear(GL_DEPTH_BUFFER_BIT);
        glEnable(GL_DEPTH_TEST);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * columns, rows - 1);
    }
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, 0);
}

}  // namespace warpglass::live
