#pragma once

#include "gl/render_target.hpp"
#include "views/camera/orbit_camera.hpp"
#include "views/shader.hpp"

namespace warpglass::depth {

// Colour, a depth buffer, and depth again as GL_R32F. CUDA can map that, so it saves the library a copy.
struct Plate {
    explicit Plate(Size size);

    gl::RenderTarget target;
    gl::Texture depth;
};

// What OpenGL draws for CUDA to read: a knot round a ball, over a sea of columns.
class Stage {
public:
    void draw(const Plate& plate, const OrbitCamera& camera, double seconds, int columns, int seed) const;

private:
    Shader shader_{"depth/stage.vert", "depth/stage.frag"};
    gl::VertexArray no_vertices_ = gl::make_vertex_array();
};

}  // namespace warpglass::depth
