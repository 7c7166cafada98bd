#pragma once

#include <array>

#include "kernels/fluid/tracer.hpp"
#include "scenes/scene.hpp"
#include "views/camera/orbit_camera.hpp"

namespace warpglass::fluid {

inline Vec3 to_vec3(glm::vec3 v) {
    return {v.x, v.y, v.z};
}

// Owns what the kernels write, and draws it: the traced picture, and over it the particles from two vertex buffers.
class Renderer {
public:
    Renderer(const SceneContext& context, const Tank& tank, float detail);

    void resize(Size picture) { reshape(picture, detail_); }
    void set_detail(float detail) { reshape(picture_, detail); }
    std::span<const Use> outputs() const { return outputs_; }
    void write(const Frame& frame, const Particle* particles, int count, const OrbitCamera& camera, const Pose& pose,
               Style style, int samples);
    void draw(const Canvas& canvas, int count, const OrbitCamera& camera, Style style) const;

private:
    void reshape(Size picture, float detail);

    Size picture_;
    float detail_;
    float spacing_;  // in the room's units
    Tracer tracer_;
    Image<uchar4> traced_;
    Buffer<float3> positions_;
    Buffer<uchar4> colours_;
    std::array<Use, 3> outputs_{traced_, positions_, colours_};

    gl::VertexArray vertices_ = gl::make_vertex_array();
    Shader spheres_{"fluid/particle.vert", "fluid/sphere.frag"};
    Shader spray_{"fluid/particle.vert", "fluid/spray.frag"};
};

}  // namespace warpglass::fluid
