#pragma once

#include "assets/live/inputs.cuh"
#include "views/camera/orbit_camera.hpp"
#include "views/shader.hpp"

namespace warpglass::live {

// Draws a buffer of PackedVertex as glowing points or as a lit grid.
class VertexRenderer {
public:
    explicit VertexRenderer(Shape shape);

    void draw(GLuint vertices, const OrbitCamera& camera, Size picture) const;

private:
    Shape shape_;
    Shader shader_;
    gl::VertexArray no_attributes_ = gl::make_vertex_array();
};

}  // namespace warpglass::live
