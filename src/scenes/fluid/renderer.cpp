#include "scenes/fluid/renderer.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

namespace warpglass::fluid {
namespace {

Size traced_size(Size picture, float detail) {
    const auto scaled = [&](int side) { return std::max(static_cast<int>(static_cast<float>(side) * detail), 1); };
    return {scaled(picture.width), scaled(picture.height)};
}

// The picture's height at a distance of 1.
float view_height(const OrbitCamera& camera, Size picture) {
    return 2 * std::tan(camera.opened_for(picture).field_of_view / 2);
}

}  // namespace

Renderer::Renderer(const SceneContext& context, const Tank& tank, float detail)
    : picture_(context.picture),
      detail_(detail),
      spacing_(1 / tank.width()),
      tracer_(context.stream, tank),
      traced_(context.interop, traced_size(picture_, detail)),
      positions_(context.interop, tank.capacity),
      colours_(context.interop, tank.capacity) {
    const GLuint layout = vertices_.name();
    glVertexArrayAttribFormat(layout, 0, 3, GL_FLOAT, GL_FALSE, 0);
    glVertexArrayAttribFormat(layout, 1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0);
    glVertexArrayVertexBuffer(layout, 0, positions_.name(), 0, sizeof(float3));
    glVertexArrayVertexBuffer(layout, 1, colours_.name(), 0, sizeof(uchar4));
    for (const GLuint attribute : {0, 1}) glEnableVertexArrayAttrib(layout, attribute);
}

void Renderer::reshape(Size picture, float detail) {
    if (const Size size = traced_size(picture, detail); size != traced_.size()) traced_.resize(size);
    picture_ = picture;
    detail_ = detail;
}

void Renderer::write(const Frame& frame, const Particle* particles, int count, const OrbitCamera& camera,
                     const Pose& pose, Style style, int samples) {
    const glm::mat3 axes = glm::transpose(glm::mat3(camera.view()));
    const float height = view_height(camera, picture_);
    const float width = height * static_cast<float>(picture_.width) / static_cast<float>(picture_.height);
    const Shot shot{
        pose,   to_vec3(camera.eye()), to_vec3(-axes[2]), to_vec3(axes[0] * width), to_vec3(axes[1] * height), style,
        samples};
    tracer_.trace(particles, count, shot, frame[traced_], frame[positions_], frame[colours_]);
}

void Renderer::draw(const Canvas& canvas, int count, const OrbitCamera& camera, Style style) const {
    canvas.painter.draw(traced_, canvas.filter);

    const bool solid = style == Style::spheres;
    const Shader& shader = solid ? spheres_ : spray_;
    const float diameter = solid ? 1.25F * spacing_ : std::min(0.55F * spacing_, 0.011F);
    shader.set("view_projection", camera.projection(picture_, 0.05F, 20) * camera.view());
    shader.set("diameter", diameter * static_cast<float>(picture_.height) / view_height(camera, picture_));
    if (solid) {
        shader.set("to_lamp", glm::mat3(camera.view()) * glm::vec3(to_lamp().x, to_lamp().y, to_lamp().z));
        glClear(GL_DEPTH_BUFFER_BIT);
    }
    const GLenum overlap = solid ? GL_DEPTH_TEST : GL_BLEND;
    shader.use();
    glEnable(overlap);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glBindVertexArray(vertices_.name());
    glDrawArrays(GL_POINTS, 0, count);
    glBindVertexArray(0);
    glDisable(GL_PROGRAM_POINT_SIZE);
    glDisable(overlap);
}

}  // namespace warpglass::fluid
