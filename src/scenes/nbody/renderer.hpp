#pragma once

#include <cmath>
#include <memory>
#include <span>

#include "kernels/nbody/body.hpp"
#include "scenes/nbody/trails.hpp"
#include "scenes/scene.hpp"
#include "views/camera/orbit_camera.hpp"

namespace warpglass::nbody {

struct SkyView {
    OrbitCamera camera;
    float exposure = 1;

    // In pixels.
    float focal_length(Size picture) const {
        return 0.5F * static_cast<float>(picture.height) / std::tan(camera.opened_for(picture).field_of_view / 2);
    }

    // Gives a shader the uniforms of nbody/camera.glsl, and has its points added to the bound target, of which the
    // share `kept` stays. The caller draws, and turns blending off.
    void begin_points(const Shader& shader, Size picture, Size target, GLenum kept) const {
        shader.use();
        shader.set("view", camera.view());
        shader.set("slopes", 2 * focal_length(picture) / glm::vec2(picture.width, picture.height));
        shader.set("target_size", glm::vec2(target.width, target.height));
        shader.set("exposure", exposure);
        glEnable(GL_PROGRAM_POINT_SIZE);
        glEnable(GL_BLEND);
        glBlendFunc(GL_ONE, kept);
    }
};

// Draws the points that Trails gives, with one appearance for each.
class Renderer {
public:
    virtual ~Renderer() = default;

    virtual void resize(Size picture) = 0;
    virtual std::span<const Use> outputs() = 0;
    virtual void write(const Frame& frame, const Trails& points, const SkyView& view) = 0;
    virtual void draw(const Canvas& canvas, const SkyView& view) = 0;
};

// Positions go into a vertex buffer, which OpenGL draws as glowing stars.
std::unique_ptr<Renderer> make_star_renderer(const SceneContext& context, std::span<const Appearance> appearances);

// Kernels draw the whole picture into an image.
std::unique_ptr<Renderer> make_splat_renderer(const SceneContext& context, std::span<const Appearance> appearances);

}  // namespace warpglass::nbody
