#include "scenes/depth/cloud_renderer.hpp"

#include <array>

namespace warpglass::depth {

CloudRenderer::CloudRenderer() {
    glVertexArrayAttribFormat(vertices_.name(), 0, 3, GL_FLOAT, GL_FALSE, 0);
    glVertexArrayAttribFormat(vertices_.name(), 1, 3, GL_FLOAT, GL_FALSE, 0);
    glVertexArrayAttribFormat(vertices_.name(), 2, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0);
    for (GLuint attribute = 0; attribute < 3; ++attribute) glEnableVertexArrayAttrib(vertices_.name(), attribute);
}

void CloudRenderer::draw(const CloudBuffers& cloud, const OrbitCamera& camera, Size viewport, float point_size,
                         int stride) const {
    constexpr std::array night{0.03F, 0.04F, 0.06F, 1.0F};
    glClearBufferfv(GL_COLOR, 0, night.data());
    glClear(GL_DEPTH_BUFFER_BIT);
    glVertexArrayVertexBuffer(vertices_.name(), 0, cloud.positions.name(), 0, stride * sizeof(float3));
    glVertexArrayVertexBuffer(vertices_.name(), 1, cloud.normals.name(), 0, stride * sizeof(float3));
    glVertexArrayVertexBuffer(vertices_.name(), 2, cloud.colours.name(), 0, stride * sizeof(uchar4));
    shader_.set("view_projection", camera.projection(viewport, 0.1F, 300) * camera.view());
    shader_.set("eye", camera.eye());
    shader_.set("point_size", point_size);
    shader_.use();
    glBindVertexArray(vertices_.name());
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(cloud.positions.size() / stride));
    glDisable(GL_PROGRAM_POINT_SIZE);
    glDisable(GL_DEPTH_TEST);
}

}  // namespace warpglass::depth
