// Scenes that do nothing but fill an output and draw it, so that their frame time is the cost of the buffer mode.
#pragma once

#include "engine/engine.hpp"

namespace warpglass {

// An RGBA8 image, or float4 vertices.
struct Payload {
    bool is_image = true;
    Size size;  // vertices are one row

    static Payload image(Size size) { return {true, size}; }
    static Payload vertices(int count) { return {false, {count, 1}}; }

    std::size_t bytes() const { return size.area() * (is_image ? sizeof(uchar4) : sizeof(float4)); }
};

SceneSetup test_card(Payload payload);

// Draws a fixed sample of a VBO's vertices as points. Drawing all would measure the rasteriser, not the transport.
class VertexSampler {
public:
    explicit VertexSampler(int vertices);

    void draw(GLuint buffer) const;

private:
    int count_;
    Shader shader_{"common/sample.vert", "common/sample.frag"};
    gl::Buffer indices_;
    gl::VertexArray layout_ = gl::make_vertex_array();
};

}  // namespace warpglass
