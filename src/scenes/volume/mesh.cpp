#include "scenes/volume/mesh.hpp"

#include <algorithm>

namespace warpglass::volume {
namespace {

// With room to spare, so that a dragged threshold seldom allocates. Every frame writes all of a buffer, so one that has
// become far too large shrinks.
template <class T>
void fit(Buffer<T>& buffer, std::size_t count) {
    const std::size_t roomy = std::max<std::size_t>(count + count / 4, 1024);
    if (count > buffer.size() || buffer.size() > 3 * roomy) buffer.resize(roomy);
}

}  // namespace

Mesh::Mesh(Interop& interop, const Stream& stream, const GridView& grid)
    : surface_(stream, grid), vertices_(interop, 1), indices_(interop, 1) {
    glVertexArrayAttribFormat(layout_.name(), 0, 3, GL_FLOAT, GL_FALSE, offsetof(Vertex, place));
    glVertexArrayAttribFormat(layout_.name(), 1, 4, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(Vertex, colour));
    for (const GLuint attribute : {0, 1}) {
        glVertexArrayAttribBinding(layout_.name(), attribute, 0);
        glEnableVertexArrayAttrib(layout_.name(), attribute);
    }
}

void Mesh::set_threshold(float threshold) {
    if (threshold == threshold_) return;
    const auto extract = [&](float at) {
        const Isosurface::Counts counts = surface_.find(at);
        fit(vertices_, counts.vertices);
        fit(indices_, counts.indices());
    };
    try {
        extract(threshold);
    } catch (const Error&) {
        if (threshold_) extract(*threshold_);
        throw;
    }
    threshold_ = threshold;
}

void Mesh::draw(const glm::mat4& view_projection) const {
    // The buffers' names change when they grow.
    glVertexArrayVertexBuffer(layout_.name(), 0, vertices_.name(), 0, sizeof(Vertex));
    glVertexArrayElementBuffer(layout_.name(), indices_.name());
    shader_.set("view_projection", view_projection);
    shader_.use();
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glBindVertexArray(layout_.name());
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(counts().indices()), GL_UNSIGNED_INT, nullptr);
    glBindVertexArray(0);
    glDisable(GL_CULL_FACE);
    glDisable(GL_DEPTH_TEST);
}

}  // namespace warpglass::volume
