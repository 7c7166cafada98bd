#include "layers/mesh/vbo_mesh.hpp"

#include <algorithm>
#include <cstddef>

#include "gl/pixel_transfer.hpp"

namespace warpglass {

VboMesh::VboMesh(Interop& interop, std::size_t vertex_count, std::size_t face_count)
    : vertices(interop, vertex_count), faces(interop, face_count) {
    const GLuint layout = layout_.name();
    glVertexArrayAttribFormat(layout, 0, 4, GL_FLOAT, GL_FALSE, offsetof(MeshVertex, position));
    glVertexArrayAttribFormat(layout, 1, 3, GL_FLOAT, GL_FALSE, offsetof(MeshVertex, normal));
    glVertexArrayAttribFormat(layout, 2, 4, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(MeshVertex, colour));
    for (const GLuint attribute : {0, 1, 2}) {
        glVertexArrayAttribBinding(layout, attribute, 0);
        glEnableVertexArrayAttrib(layout, attribute);
    }
}

void VboMesh::load_map(const ColourScale& scale) {
    const std::tuple wanted{scale.map, scale.used_tones.x, scale.used_tones.y};
    if (std::exchange(map_, wanted) == wanted) return;
    std::array<uchar4, map_steps> colours{};
    for (int step = 0; step < map_steps; ++step)
        colours.at(step) = to_pixel(map_colour(
            scale.map, mix(scale.used_tones.x, scale.used_tones.y, static_cast<float>(step) / (map_steps - 1))));
    const gl::PixelTransfer transfer(gl::PixelTransfer::Direction::to_texture);
    glTextureSubImage2D(map_texture_.name(), 0, 0, 0, map_steps, 1, GL_RGBA, GL_UNSIGNED_BYTE, colours.data());
}

void VboMesh::draw(const MeshCamera& camera, const mesh::VertexSource& source, MeshTarget target) {
    if (target == MeshTarget::own) {
        glClear(GL_DEPTH_BUFFER_BIT);
        glEnable(GL_DEPTH_TEST);
    }
    load_map(source.colours.scale);
    shader_.use();
    shader_.set("view", camera.view());
    shader_.set("projection", camera.viewpoint.projection());
    shader_.set("is_lit", source.is_lit ? 1 : 0);
    glVertexArrayVertexBuffer(layout_.name(), 0, vertices.name(), 0, sizeof(MeshVertex));
    glVertexArrayElementBuffer(layout_.name(), faces.name());
    glBindVertexArray(layout_.name());
    glBindTextureUnit(0, map_texture_.name());
    // The faces stand back a little, so that their edges pass the depth test.
    if (target == MeshTarget::shared) glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1, 1);
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(3 * faces.size()), GL_UNSIGNED_INT, nullptr);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glBindTextureUnit(0, 0);
    glBindVertexArray(0);
    if (target == MeshTarget::own) glDisable(GL_DEPTH_TEST);
}

}  // namespace warpglass
