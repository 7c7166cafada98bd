#include "layers/volume/surface_mesh.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/input_error.hpp"

namespace warpglass::volume {
namespace {

// With room to spare, so that a dragged threshold seldom allocates. Every frame writes all of a buffer, so one that has
// become far too large shrinks.
std::size_t room_for(std::size_t count, std::size_t room) {
    const std::size_t roomy = std::max<std::size_t>(count + count / 4, 1024);
    return count > room || room > 3 * roomy ? roomy : room;
}

}  // namespace

SurfaceMesh::SurfaceMesh(const ViewContext& context, Lattice size)
    : stream_(context.stream),
      warn_(context.warn),
      surface_(stream_, size),
      late_counts_(stream_.device()),
      mesh_(context, false) {}

void SurfaceMesh::configure(MeshRenderer renderer, Size picture) {
    const MeshLayout& last = mesh_.layout();
    mesh_.reserve({renderer, std::max<std::size_t>(last.vertices, 1), std::max<std::size_t>(last.faces, 1), picture});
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
        MeshLayout layout = mesh_.layout();
        layout.vertices = room_for(std::min(counts.vertices, limit), layout.vertices);
        layout.faces = room_for(std::size_t{2} * std::min(counts.quads, limit), layout.faces);
        surface_.reserve(layout.vertices);
        mesh_.reserve(layout);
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
    const std::vector<MeshVertex> vertices = mesh_.download_vertices();
    const std::vector<uint3> faces = mesh_.download_faces();
    SurfaceTriangles triangles;
    for (const MeshVertex& vertex : std::span(vertices).first(counts_.vertices))
        triangles.places.push_back(vertex.position);
    for (const uint3 face : std::span(faces).first(std::size_t{2} * counts_.quads))
        triangles.indices.insert(triangles.indices.end(), {face.x, face.y, face.z});
    return triangles;
}

void SurfaceMesh::write(const Frame& frame, const MediumView& medium, const LightView& light, const MeshCamera& camera,
                        Vec3 eye) {
    // The indices past the last triangle are zeros, which draw nothing.
    mesh_.write(frame, camera, [&](BufferView<MeshVertex> vertices, BufferView<uint3> faces) {
        surface_.write(medium, light, eye, vertices, {reinterpret_cast<unsigned*>(faces.data()), 3 * faces.size()});
    });
}

}  // namespace warpglass::volume
