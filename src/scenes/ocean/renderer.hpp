#pragma once

#include <array>

#include "kernels/ocean/surface.hpp"
#include "scenes/ocean/camera.hpp"
#include "scenes/ocean/sky.hpp"
#include "scenes/scene.hpp"

namespace warpglass::ocean {

struct Quality {
    Size mesh;
    float scale;       // of the picture that is drawn, to the one that is shown
    float max_pixels;  // that are drawn, unless the scale is 1
    int anisotropy;
    int cloud_steps;

    static Quality named(const std::string& name);
};

struct Appearance {
    Weather weather;
    float significant_height = 0;
    float foam = 0;
    bool wireframe = false;
};

// Owns what the kernels write, and draws it.
class Renderer {
public:
    Renderer(const SceneContext& context, const Cascades& cascades, const Quality& quality);

    void resize(Size picture);
    std::span<const Use> outputs() const { return outputs_; }
    void write(const Stream& stream, const Frame& frame, const Fields& fields, const Camera& camera,
               const Appearance& appearance);
    void draw(const Canvas& canvas, const Cascades& cascades, const Camera& camera, const Appearance& appearance);

private:
    void make_mipmaps(const Cascades& cascades) const;
    void draw_water(const Cascades& cascades, const SeaView& view, const Appearance& appearance) const;
    void draw_sky(const SeaView& view, const Appearance& appearance) const;

    Quality quality_;
    Size picture_;
    Surface surface_;
    Buffer<Vertex> vertices_;
    Image<Half4> slopes_;
    std::array<Use, 2> outputs_{vertices_, slopes_};

    gl::Buffer indices_;
    gl::VertexArray mesh_ = gl::make_vertex_array();
    std::vector<gl::Texture> cascades_;  // the slopes again, with mipmaps
    gl::Texture lace_;
    gl::Sampler repeating_ = gl::make_sampler(GL_LINEAR_MIPMAP_LINEAR, GL_REPEAT);
    gl::RenderTarget scaled_;  // empty where the canvas has the right size
    Sky sky_;
    Shader water_;
    Shader wires_{"ocean/water.vert", "ocean/wire.frag"};
    ScreenPass backdrop_{"ocean/sky.frag"};
};

}  // namespace warpglass::ocean
