#pragma once

#include <optional>
#include <tuple>

#include "gl/object.hpp"
#include "kernels/mesh/vertex_source.hpp"
#include "layers/mesh/mesh_camera.hpp"
#include "views/shader.hpp"
#include "warpglass/interop/interop.hpp"

namespace warpglass {

// A vertex and an index buffer that kernels write, and that OpenGL draws from either side.
class VboMesh {
public:
    // Throws OutOfMemory.
    VboMesh(Interop& interop, std::size_t vertex_count, std::size_t face_count);

    // Of the source, only the colour map and the lighting matter.
    void draw(const MeshCamera& camera, const mesh::VertexSource& source, MeshTarget target);

    Buffer<MeshVertex> vertices;
    Buffer<uint3> faces;

private:
    static constexpr int map_steps = 256;

    void load_map(const ColourScale& scale);

    Shader shader_{"mesh/mesh.vert", "mesh/mesh.frag"};
    gl::VertexArray layout_ = gl::make_vertex_array();
    gl::Texture map_texture_ = gl::make_texture({map_steps, 1}, GL_RGBA8);
    std::optional<std::tuple<ColourMap, float, float>> map_;  // with the tones that are used of it
};

}  // namespace warpglass
