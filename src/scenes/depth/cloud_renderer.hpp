#pragma once

#include "views/camera/orbit_camera.hpp"
#include "views/shader.hpp"
#include "warpglass/interop/resource.hpp"

namespace warpglass::depth {

// One point to an element, row by row.
struct CloudBuffers {
    CloudBuffers(Interop& interop, Size grid)
        : positions(interop, grid.area()), normals(interop, grid.area()), colours(interop, grid.area()) {}

    Buffer<float3> positions;
    Buffer<float3> normals;
    Buffer<uchar4> colours;
};

class CloudRenderer {
public:
    CloudRenderer();

    // Clears and fills the viewport, which has this size. Draws one point in every `stride`.
    void draw(const CloudBuffers& cloud, const OrbitCamera& camera, Size viewport, float point_size, int stride) const;

private:
    Shader shader_{"depth/cloud.vert", "depth/cloud.frag"};
    gl::VertexArray vertices_ = gl::make_vertex_array();
};

}  // namespace warpglass::depth
