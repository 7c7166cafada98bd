#include "scenes/ocean/renderer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/matrix.hpp>

#include "gl/context.hpp"
#include "scenes/ocean/noise.hpp"

namespace warpglass::ocean {
namespace {

// A triangle strip between each two arcs, nearest first so that hidden water fails the depth test before it is shaded.
std::size_t index_count(Size mesh) {
    return Size{2 * mesh.width + 1, mesh.height - 1}.area();
}

gl::Buffer make_indices(Size mesh) {
    std::vector<GLuint> indices;
    indices.reserve(index_count(mesh));
    for (int vertex = 0; vertex < mesh.width * (mesh.height - 1); ++vertex) {
        indices.push_back(vertex + mesh.width);
        indices.push_back(vertex);
        if ((vertex + 1) % mesh.width == 0) indices.push_back(~GLuint{0});
    }
    return gl::make_buffer<GLuint>(indices);
}

// From the world, taken about the eye, to clip space with no far plane.
glm::mat4 projection(const SeaView& view) {
    const float near_plane = view.eye.y / 50;
    const glm::mat4 rows{glm::vec4(view.axes[0] / view.extent.x, 0), glm::vec4(view.axes[1] / view.extent.y, 0),
                         glm::vec4(view.axes[2], -2 * near_plane), glm::vec4(view.axes[2], 0)};
    return glm::transpose(rows);
}

}  // namespace

Quality Quality::named(const std::string& name) {
    if (name == "low")
        return {.mesh = {72, 112}, .scale = 1, .max_pixels = 640 * 360, .anisotropy = 2, .cloud_steps = 16};
    if (name == "ultra")
        return {.mesh = {640, 1024}, .scale = 2, .max_pixels = 7680 * 4320, .anisotropy = 16, .cloud_steps = 96};
    return {.mesh = {256, 448}, .scale = 1, .max_pixels = INFINITY, .anisotropy = 8, .cloud_steps = 48};
}

Renderer::Renderer(const SceneContext& context, const Cascades& cascades, const Quality& quality)
    : quality_(quality),
      surface_(context.stream, cascades),
      vertices_(context.interop, quality.mesh.area()),
      slopes_(context.interop, cascades.stack()),
      indices_(make_indices(quality.mesh)),
      lace_(make_lace()),
      sky_(quality.cloud_steps),
      water_("ocean/water.vert", "ocean/water.frag", "#define CASCADES " + std::to_string(cascades.count)) {
    resize(context.picture);
    const auto levels = static_cast<int>(std::bit_width(static_cast<unsigned>(cascades.side)));
    for (int i = 0; i < cascades.count; ++i) {
        cascades_.push_back(gl::make_texture({cascades.side, cascades.side}, GL_RGBA16F, levels));
    }
    // llvmpipe's anisotropic filter takes minutes over a picture that reaches the horizon.
    if (gl::context_info().renderer.starts_with("llvmpipe")) {
        glSamplerParameterf(repeating_.name(), GL_TEXTURE_LOD_BIAS, -1);
    } else {
        glSamplerParameteri(repeating_.name(), GL_TEXTURE_MAX_ANISOTROPY, quality.anisotropy);
    }

    glVertexArrayElementBuffer(mesh_.name(), indices_.name());
    glVertexArrayVertexBuffer(mesh_.name(), 0, vertices_.name(), 0, sizeof(Vertex));
    glVertexArrayAttribFormat(mesh_.name(), 0, 3, GL_FLOAT, GL_FALSE, offsetof(Vertex, from_eye));
    glVertexArrayAttribFormat(mesh_.name(), 1, 3, GL_FLOAT, GL_FALSE, offsetof(Vertex, height));
    for (const GLuint attribute : {0, 1}) {
        glEnableVertexArrayAttrib(mesh_.name(), attribute);
        glVertexArrayAttribBinding(mesh_.name(), attribute, 0);
    }
}

void Renderer::resize(Size picture) {
    const int max_whole_scale = std::max(1, gl::integer(GL_MAX_TEXTURE_SIZE) / std::max(picture.width, picture.height));
    const float scale = std::min({quality_.scale, static_cast<float>(max_whole_scale),
                                  std::sqrt(quality_.max_pixels / static_cast<float>(picture.area()))});
    const auto scaled = [&](int pixels) { return static_cast<int>(std::ceil(scale * static_cast<float>(pixels))); };
    const Size drawn{scaled(picture.width), scaled(picture.height)};
    gl::RenderTarget target;
    if (drawn != picture) target = gl::RenderTarget(drawn, GL_RGBA8, gl::RenderTarget::Depth::attached);
    sky_.resize(std::min(128 * divide_up(drawn.height, 64), 4096));
    scaled_ = std::move(target);
    picture_ = picture;
}

void Renderer::write(const Stream& stream, const Frame& frame, const Fields& fields, const Camera& camera,
                     const Appearance& appearance) {
    const Fan fan = camera.fan(picture_, appearance.significant_height, quality_.mesh);
    surface_.write(stream, fields, fan, frame[vertices_], frame[slopes_]);
}

void Renderer::make_mipmaps(const Cascades& cascades) const {
    const GLuint stack = slopes_.texture();
    for (int i = 0; i < cascades.count; ++i) {
        glCopyImageSubData(stack, GL_TEXTURE_2D, 0, 0, i * cascades.side, 0, cascades_[i].name(), GL_TEXTURE_2D, 0, 0,
                           0, 0, cascades.side, cascades.side, 1);
    }
    for (const gl::Texture& texture : cascades_) glGenerateTextureMipmap(texture.name());
}

void Renderer::draw_water(const Cascades& cascades, const SeaView& view, const Appearance& appearance) const {
    constexpr GLuint lace_unit = 1;
    glBindTextureUnit(lace_unit, lace_.name());
    glBindSampler(lace_unit, repeating_.name());
    glm::vec4 patches_per_metre{};
    for (int i = 0; i < cascades.count; ++i) {
        patches_per_metre[i] = 1 / cascades.length(i);
        glBindTextureUnit(lace_unit + 1 + i, cascades_[i].name());
        glBindSampler(lace_unit + 1 + i, repeating_.name());
    }
    set_daylight(water_, appearance.weather);
    water_.set("patches_per_metre", patches_per_metre);
    water_.set("per_wave_height", 1 / appearance.significant_height);
    water_.set("foam_threshold", appearance.foam > 0 ? 0.68F - 0.42F * appearance.foam : 100);
    water_.set("sky_levels", std::log2(static_cast<float>(sky_.side())));

    const auto draw_mesh = [&](const Shader& shader) {
        shader.set("projection", projection(view));
        shader.use();
        glDrawElements(GL_TRIANGLE_STRIP, static_cast<GLsizei>(index_count(quality_.mesh)), GL_UNSIGNED_INT, nullptr);
    };
    glBindVertexArray(mesh_.name());
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    draw_mesh(water_);
    if (appearance.wireframe) {
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
        glEnable(GL_POLYGON_OFFSET_LINE);
        glPolygonOffset(-1, -1);
        glEnable(GL_BLEND);
        glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
        wires_.set("reach", 10 * view.eye.y);
        draw_mesh(wires_);
        glDisable(GL_BLEND);
        glDisable(GL_POLYGON_OFFSET_LINE);
        glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    }
    glDisable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glBindVertexArray(0);
    glBindTextures(lace_unit, 1 + cascades.count, nullptr);
    glBindSamplers(lace_unit, 1 + cascades.count, nullptr);
}

// At the greatest depth, so only where there is no water.
void Renderer::draw_sky(const SeaView& view, const Appearance& appearance) const {
    set_daylight(backdrop_, appearance.weather);
    backdrop_.set("forward", view.axes[2]);
    backdrop_.set("across", 2 * view.extent.x * view.axes[0]);
    backdrop_.set("upward", 2 * view.extent.y * view.axes[1]);
    glDepthRange(1, 1);
    backdrop_.draw();
    glDepthRange(0, 1);
}

void Renderer::draw(const Canvas& canvas, const Cascades& cascades, const Camera& camera,
                    const Appearance& appearance) {
    sky_.paint(appearance.weather);
    make_mipmaps(cascades);

    const gl::RenderTarget& target = scaled_.framebuffer() != 0 ? scaled_ : canvas.target;
    const SeaView view = camera.view(picture_, appearance.significant_height);
    target.bind();
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glBindTextureUnit(0, sky_.texture());
    draw_water(cascades, view, appearance);
    draw_sky(view, appearance);
    glBindTextureUnit(0, 0);
    glDepthFunc(GL_LESS);
    glDisable(GL_DEPTH_TEST);

    if (&target == &canvas.target) return;
    canvas.target.bind();
    glBlitNamedFramebuffer(target.framebuffer(), canvas.target.framebuffer(), 0, 0, target.size().width,
                           target.size().height, 0, 0, picture_.width, picture_.height, GL_COLOR_BUFFER_BIT, GL_LINEAR);
}

}  // namespace warpglass::ocean
