#pragma once

#include <optional>
#include "gl/object.hpp"
#include "kernels/mesh/vertex.hpp"
#include "kernels/values/colour_maps.hpp"
#include "views/camera/orbit_camera.hpp"
#include "views/shader.hpp"

namespace warpglass {

// Draws lit triangles of MeshVertex, from either side. They lie near the origin, within a distance of about 1.
class MeshRenderer {
public:
    struct Triangles {
        GLuint vertices;
        GLuint indices;
        std::size_t count;
        glm::mat4 to_world{1};  // a rotation
        ColourMap map = ColourMap::viridis;
    };

    MeshRenderer();

    // Into the bound target, whose depth test is on.
    void draw(Size picture, const OrbitCamera& camera, const Triangles& triangles);

private:
    static constexpr int map_steps = 256;

    void load_map(ColourMap map);

    Shader shader_{"mesh/mesh.vert", "mesh/mesh.frag"};
    gl::VertexArray layout_ = gl::make_vertex_array();
    gl::Texture map_texture_ = gl::make_texture({map_steps, 1}, GL_RGBA8);
    std::optional<ColourMap> map_;
};

}  // namespace warpglass
