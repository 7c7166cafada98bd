#pragma once

#include "kernels/volume/isosurface.hpp"
#include "scenes/scene.hpp"

namespace warpglass::volume {

// An isosurface in a vertex and an index buffer, which kernels write and which grow with it.
class Mesh {
public:
    Mesh(Interop& interop, const Stream& stream, const GridView& grid);

    // If it throws, the mesh is as it was.
    void set_threshold(float threshold);
    Isosurface::Counts counts() const { return surface_.counts(); }

    std::array<Use, 2> outputs() { return {vertices_, indices_}; }
    void write(const Frame& frame, const MediumView& medium, const LightView& light, Vec3 eye) const {
        surface_.write(medium, light, eye, frame[vertices_], frame[indices_]);
    }
    void draw(const glm::mat4& view_projection) const;

private:
    Isosurface surface_;
    std::optional<float> threshold_;
    Buffer<Vertex> vertices_;
    Buffer<unsigned> indices_;
    gl::VertexArray layout_ = gl::make_vertex_array();
    Shader shader_{"volume/mesh.vert", "volume/mesh.frag"};
};

}  // namespace warpglass::volume
