#include "layers/volume/surface_mesh.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/input_error.hpp"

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

SurfaceMesh::SurfaceMesh(const ViewContext& context, Lattice size)
    : stream_(context.stream),
      warn_(context.warn),
      surface_(stream_, size),
      late_counts_(stream_.device()),
      vertices_(context.interop, 1),
      indices_(context.interop, 1) {
    glVertexArrayAttribFormat(layout_.name(), 0, 3, GL_FLOAT, GL_FALSE, offsetof(Vertex, place));
    glVertexArrayAttribFormat(layout_.name(), 1, 4, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(Vertex, colour));
    for (const GLuint attribute : {0, 1}) {
        glVertexArrayAttribBinding(layout_.name(), attribute, 0);
        glEnableVertexArrayAttrib(layout_.name(), attribute);
    }
}

void SurfaceMesh::find(const GridView& grid, float threshold) {
    surface_.find(grid, threshold);
    ++version_;
}

void SurfaceMesh::fit_buffers(bool may_wait) {
    if (is_counted()) return;
    if (may_wait || counted_version_ == 0) return adopt(surface_.wait_for_counts(), version_);
    if (!late_counts_.idle()) return;
    if (requested_version_ > counted_version_) adopt(late_counts_.latest().value(), requested_version_);
    if (is_counted()) return;
    late_counts_.request(stream_, surface_.counts_on_device());
    requested_version_ = version_;
}

void SurfaceMesh::adopt(Isosurface::Counts counts, std::uint64_t version) {
    constexpr unsigned limit = Isosurface::max_quads;
    counts_ = counts;
    counted_version_ = version;
    std::string fault = counts.quads > limit ? fmt::format("the limit is {}", 2 * limit) : "";
    try {
        fit(vertices_, std::min(counts.vertices, limit));
        surface_.reserve(vertices_.size());
        fit(indices_, std::size_t{6} * std::min(counts.quads, limit));
    } catch (const OutOfMemory& error) {
        fault = error.what();
    }
    if (!fault.empty() && !has_warned_)
        warn_(fmt::format("only a part of the surface's {} triangles is drawn: {}", 2ULL * counts.quads, fault));
    has_warned_ = !fault.empty();
}

SurfaceTriangles SurfaceMesh::download() const {
    if (!is_counted()) throw InputError("the surface is still changing: pause, and save it again");
    if (counts_.quads == 0) throw InputError("the surface has no triangles: change the threshold");
    if (has_warned_) throw InputError("the surface is too large to be saved whole");
    const std::vector<std::byte> vertices = vertices_.read_bytes(), indices = indices_.read_bytes();
    SurfaceTriangles triangles{std::vector<Vec3>(counts_.vertices), std::vector<unsigned>(counts_.indices())};
    for (std::size_t i = 0; i < counts_.vertices; ++i)
        std::memcpy(static_cast<void*>(&triangles.places[i]), &vertices.at(i * sizeof(Vertex)), sizeof(Vec3));
    std::memcpy(triangles.indices.data(), indices.data(),
                std::min(indices.size(), counts_.indices() * sizeof(unsigned)));
    return triangles;
}

void SurfaceMesh::draw(const glm::mat4& view_projection) const {
    // The indices past the last triangle are zeros, which draw nothing.
    const std::size_t count = std::min(is_counted() ? counts_.indices() : SIZE_MAX, indices_.size() / 6 * 6);
    // The buffers' names change when they grow.
    glVertexArrayVertexBuffer(layout_.name(), 0, vertices_.name(), 0, sizeof(Vertex));
    glVertexArrayElementBuffer(layout_.name(), indices_.name());
    shader_.set("view_projection", view_projection);
    shader_.use();
    glEnable(GL_CULL_FACE);
    glBindVertexArray(layout_.name());
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(count), GL_UNSIGNED_INT, nullptr);
    glBindVertexArray(0);
    glDisable(GL_CULL_FACE);
}

}  // namespace warpglass::volume
