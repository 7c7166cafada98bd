#include "layers/mesh/mesh_renderer.hpp"

#include <algorithm>
#include <cstddef>

#include "gl/pixel_transfer.hpp"

namespace warpglass {

MeshRenderer::MeshRenderer() {
    const GLuint layout = layout_.name();
    glVertexArrayAttribFormat(layout, 0, 4, GL_FLOAT, GL_FALSE, offsetof(MeshVertex, position));
    glVertexArrayAttribFormat(layout, 1, 3, GL_FLOAT, GL_FALSE, offsetof(MeshVertex, normal));
    glVertexArrayAttribFormat(layout, 2, 4, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(MeshVertex, colour));
    for (const GLuint attribute : {0, 1, 2}) {
        glVertexArrayAttribBinding(layout, attribute, 0);
        glEnableVertexArrayAttrib(layout, attribute);
    }
}

void MeshRenderer::load_map(ColourMap map) {
    if (std::exchange(map_, map) == map) return;
    std::array<uchar4, map_steps> colours{};
    for (int step = 0; step < map_steps; ++step)
        colours.at(step) = to_pixel(map_colour(map, static_cast<float>(step) / (map_steps - 1)));
    const gl::PixelTransfer transfer(gl::PixelTransfer::Direction::to_texture);
    glTextureSubImage2D(map_texture_.name(), 0, 0, 0, map_steps, 1, GL_RGBA, GL_UNSIGNED_BYTE, colours.data());
}

void MeshRenderer::draw(Size picture, const OrbitCamera& camera, const Triangles& triangles) {
    load_map(triangles.map);
    shader_.use();
    shader_.set("view", camera.view() * triangles.to_world);
    shader_.set("projection", camera.projection(picture, camera.distance / 100, camera.distance + 100));
    glVertexArrayVertexBuffer(layout_.name(), 0, triangles.vertices, 0, sizeof(MeshVertex));
    glVertexArrayElementBuffer(layout_.name(), triangles.indices);
    glBindVertexArray(layout_.name());
    glBindTextureUnit(0, map_texture_.name());
    // The faces stand back a little, so that their edges pass the depth test.
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1, 1);
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(3 * triangles.count), GL_UNSIGNED_INT, nullptr);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glBindTextureUnit(0, 0);
    glBindVertexArray(0);
}

}  // namespace warpglass
