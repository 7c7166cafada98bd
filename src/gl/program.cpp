#include "gl/program.hpp"

#include <array>

#include "warpglass/compute/error.hpp"

namespace warpglass::gl {
namespace {

template <class GetStatus, class GetLog>
void require_success(GLuint object, GLenum status_name, GetStatus get_status, GetLog get_log, const std::string& what) {
    GLint succeeded = GL_FALSE;
    get_status(object, status_name, &succeeded);
    if (succeeded == GL_TRUE) return;
    std::array<char, 4096> log{};
    get_log(object, log.size(), nullptr, log.data());
    throw Error(what + ":\n" + log.data());
}

Object<Kind::shader> compile(GLenum stage, const ShaderSource& source) {
    Object<Kind::shader> shader(glCreateShader(stage));
    const char* text = source.text.c_str();
    glShaderSource(shader.name(), 1, &text, nullptr);
    glCompileShader(shader.name());
    require_success(shader.name(), GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog,
                    "cannot compile " + source.name);
    return shader;
}

}  // namespace

Program::Program(const ShaderSource& vertex, const ShaderSource& fragment) : program_(glCreateProgram()) {
    const std::array shaders{compile(GL_VERTEX_SHADER, vertex), compile(GL_FRAGMENT_SHADER, fragment)};
    for (const auto& shader : shaders) glAttachShader(name(), shader.name());
    glLinkProgram(name());
    require_success(name(), GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog,
                    "cannot link " + vertex.name + " with " + fragment.name);
}

void Program::use() const {
    glUseProgram(name());
}

GLint Program::location(const char* uniform) const {
    return glGetUniformLocation(name(), uniform);
}

}  // namespace warpglass::gl
