#include "gl/depth_copier.hpp"

#include <array>

#include "gl/context.hpp"

namespace warpglass::gl {
namespace {

constexpr int tile = 16;
constexpr const char* source = R"(#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 0, r32f) uniform writeonly image2D colour;
void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    imageStore(colour, pixel, texelFetch(depth, min(pixel, textureSize(depth, 0) - 1), 0));
})";

GLint of_first_image_unit(GLenum name) {
    GLint value = 0;
    glGetIntegeri_v(name, 0, &value);
    return value;
}

// The program, and the first texture and image units.
class SavedBindings {
public:
    SavedBindings() {
        glActiveTexture(GL_TEXTURE0);
        texture_ = integer(GL_TEXTURE_BINDING_2D);
        sampler_ = integer(GL_SAMPLER_BINDING);
    }
    ~SavedBindings() {
        glUseProgram(program_);
        glBindTexture(GL_TEXTURE_2D, texture_);
        glBindSampler(0, sampler_);
        glActiveTexture(active_unit_);
        const auto [name, level, layered, layer, access, format] = image_;
        glBindImageTexture(0, name, level, layered, layer, access, format);
    }
    SavedBindings(const SavedBindings&) = delete;
    SavedBindings& operator=(const SavedBindings&) = delete;

private:
    GLint program_ = integer(GL_CURRENT_PROGRAM);
    GLint active_unit_ = integer(GL_ACTIVE_TEXTURE);
    GLint texture_ = 0;
    GLint sampler_ = 0;
    std::array<GLint, 6> image_{
        of_first_image_unit(GL_IMAGE_BINDING_NAME),    of_first_image_unit(GL_IMAGE_BINDING_LEVEL),
        of_first_image_unit(GL_IMAGE_BINDING_LAYERED), of_first_image_unit(GL_IMAGE_BINDING_LAYER),
        of_first_image_unit(GL_IMAGE_BINDING_ACCESS),  of_first_image_unit(GL_IMAGE_BINDING_FORMAT)};
};

}  // namespace

DepthCopier::DepthCopier() : program_(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source)) {}

void DepthCopier::copy(GLuint depth, GLuint colour, Size size) const {
    const SavedBindings saved;
    glUseProgram(program_.name());
    glBindTexture(GL_TEXTURE_2D, depth);
    glBindSampler(0, plain_.name());
    glBindImageTexture(0, colour, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32F);
    glDispatchCompute(divide_up(size.width, tile), divide_up(size.height, tile), 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

}  // namespace warpglass::gl
