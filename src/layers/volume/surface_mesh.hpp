#pragma once

#include "compute/late_value.hpp"
#include "kernels/volume/isosurface.hpp"
#include "views/view_context.hpp"

namespace warpglass::volume {

struct SurfaceTriangles {
    std::vector<Vec3> places;
    std::vector<unsigned> indices;
};

// An isosurface in a vertex and an index buffer, which kernels write and which grow with it.
class SurfaceMesh {
public:
    SurfaceMesh(const ViewContext& context, Lattice size);

    // Queues the search for the surface.
    void find(const GridView& grid, float threshold);
    // Fits the buffers to the surface. If it may not wait, they fit an earlier one, and a surface that has grown by
    // more than a quarter since then lacks its top for a frame or two.
    void fit_buffers(bool may_wait);
    bool is_counted() const { return counted_version_ == version_; }
    Isosurface::Counts counts() const { return counts_; }

    std::array<Use, 2> outputs() { return {vertices_, indices_}; }
    void write(const Frame& frame, const MediumView& medium, const LightView& light, Vec3 eye) {
        surface_.write(medium, light, eye, frame[vertices_], frame[indices_]);
    }
    void draw(const glm::mat4& view_projection) const;
    // As the last frame wrote them. Throws InputError if there are none, or that was only a part.
    SurfaceTriangles download() const;

private:
    void adopt(Isosurface::Counts counts, std::uint64_t version);

    const Stream& stream_;
    std::function<void(const std::string&)> warn_;
    bool has_warned_ = false;
    Isosurface surface_;
    Isosurface::Counts counts_;
    LateValue<Isosurface::Counts> late_counts_;
    // These count the calls of find().
    std::uint64_t version_ = 0;
    std::uint64_t requested_version_ = 0;
    std::uint64_t counted_version_ = 0;

    Buffer<Vertex> vertices_;
    Buffer<unsigned> indices_;
    gl::VertexArray layout_ = gl::make_vertex_array();
    Shader shader_{"volume/mesh.vert", "volume/mesh.frag"};
};

}  // namespace warpglass::volume
