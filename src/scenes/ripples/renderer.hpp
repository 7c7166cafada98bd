#pragma once

#include <array>

#include "kernels/ripples/surface.hpp"
#include "scenes/scene.hpp"
#include "views/camera/orbit_camera.hpp"

namespace warpglass::ripples {

// Owns what the kernels write, and draws it. The mesh's triangles are about a pixel each, and a GPU shades at least
// four pixels for every triangle, so the mesh only leaves its normals and heights for a second pass to light.
class Renderer {
public:
    // Finer meshes cost more than they show.
    static constexpr int max_mesh_side = 768;

    Renderer(const SceneContext& context, int pool_side);

    void resize(Size picture);
    std::span<const Use> outputs() const { return outputs_; }
    void write(const Stream& stream, const Frame& frame, const HeightField& field, float floor_depth);
    void draw(const Canvas& canvas, const OrbitCamera& camera, float floor_depth) const;

private:
    void draw_mesh(const glm::mat4& view_projection) const;

    Surface surface_;
    Buffer<float3> positions_, normals_;
    Image<unsigned char> caustics_;
    std::array<Use, 3> outputs_{positions_, normals_, caustics_};

    gl::Buffer indices_;
    gl::VertexArray vertices_ = gl::make_vertex_array();
    gl::RenderTarget seen_surface_;
    Shader mesh_{"ripples/mesh.vert", "ripples/mesh.frag"};
    ScreenPass water_{"ripples/water.frag"};
};

}  // namespace warpglass::ripples
