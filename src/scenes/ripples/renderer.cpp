#include "scenes/ripples/renderer.hpp"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

namespace warpglass::ripples {
namespace {

// A triangle strip for each row of squares, ended by the restart index.
std::size_t index_count(int side) {
    return Size{2 * side + 1, side - 1}.area();
}

gl::Buffer make_indices(int side) {
    std::vector<GLuint> indices;
    indices.reserve(index_count(side));
    for (int row = 0; row + 1 < side; ++row) {
        for (int column = 0; column < side; ++column) {
            indices.push_back(row * side + column);
            indices.push_back((row + 1) * side + column);
        }
        indices.push_back(~GLuint{0});
    }
    return gl::make_buffer<GLuint>(indices);
}

}  // namespace

Renderer::Renderer(const SceneContext& context, int pool_side)
    : surface_(context.stream, std::min(pool_side, max_mesh_side)),
      positions_(context.interop, Size{surface_.side(), surface_.side()}.area()),
      normals_(context.interop, positions_.size()),
      caustics_(context.interop, {surface_.side(), surface_.side()}),
      indices_(make_indices(surface_.side())) {
    resize(context.picture);
    glVertexArrayElementBuffer(vertices_.name(), indices_.name());
    const std::array buffers{positions_.name(), normals_.name()};
    for (GLuint attribute = 0; attribute < buffers.size(); ++attribute) {
        glEnableVertexArrayAttrib(vertices_.name(), attribute);
        glVertexArrayAttribFormat(vertices_.name(), attribute, 3, GL_FLOAT, GL_FALSE, 0);
        glVertexArrayVertexBuffer(vertices_.name(), attribute, buffers[attribute], 0, sizeof(float3));
    }
}

void Renderer::resize(Size picture) {
    seen_surface_ = gl::RenderTarget(picture, GL_RGBA16F, gl::RenderTarget::Depth::none);
}

void Renderer::write(const Stream& stream, const Frame& frame, const HeightField& field, float floor_depth) {
    surface_.write(stream, field, floor_depth, frame[positions_], frame[normals_], frame[caustics_]);
}

// The camera never gets low enough for a ripple to hide much, so there is no depth test.
void Renderer::draw_mesh(const glm::mat4& view_projection) const {
    seen_surface_.bind();
    constexpr std::array<float, 4> flat_water{};
    glClearNamedFramebufferfv(seen_surface_.framebuffer(), GL_COLOR, 0, flat_water.data());
    mesh_.set("view_projection", view_projection);
    mesh_.use();
    glBindVertexArray(vertices_.name());
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glDrawElements(GL_TRIANGLE_STRIP, static_cast<GLsizei>(index_count(surface_.side())), GL_UNSIGNED_INT, nullptr);
    glDisable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glBindVertexArray(0);
}

void Renderer::draw(const Canvas& canvas, const OrbitCamera& camera, float floor_depth) const {
    const Size picture = seen_surface_.size();
    draw_mesh(camera.projection(picture, 0.01F, 20) * camera.view());

    // The rays through the picture are the middle one plus multiples of the other two.
    const glm::mat3 to_world = glm::transpose(glm::mat3(camera.view()));
    const float pixel_angle =
        2 * std::tan(camera.opened_for(picture).field_of_view / 2) / static_cast<float>(picture.height);
    canvas.target.bind();
    water_.set("eye", camera.eye());
    water_.set("forward", -to_world[2]);
    water_.set("across", to_world[0] * pixel_angle * static_cast<float>(picture.width));
    water_.set("upward", to_world[1] * pixel_angle * static_cast<float>(picture.height));
    water_.set("pixel_angle", pixel_angle);
    water_.set("floor_depth", floor_depth);
    water_.set("max_light", Surface::max_light);
    const std::array textures{seen_surface_.colour(), caustics_.texture()};
    glBindTextures(0, 2, textures.data());
    water_.draw();
    glBindTextures(0, 2, nullptr);
}

}  // namespace warpglass::ripples
