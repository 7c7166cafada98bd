#include "views/shader.hpp"

#include <sstream>

#include "core/embedded.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass {
namespace {

std::string with_includes(const std::string& path) {
    const std::string_view source = embedded_file("shaders/" + path);
    if (source.empty()) throw UsageError("there is no shader " + path);
    constexpr std::string_view directive = "#include \"";
    std::istringstream lines{std::string(source)};
    std::string text;
    for (std::string line; std::getline(lines, line);) {
        const bool includes = line.starts_with(directive);
        text += includes ? with_includes(line.substr(directive.size(), line.rfind('"') - directive.size())) : line;
        text += '\n';
    }
    return text;
}

gl::ShaderSource load(const std::string& path, const std::string& prelude) {
    return {path, "#version 450 core\n" + prelude + "\n#line 1\n" + with_includes(path)};
}

}  // namespace

Shader::Shader(const std::string& vertex_path, const std::string& fragment_path, const std::string& prelude)
    : program_(load(vertex_path, prelude), load(fragment_path, prelude)) {}

void Shader::set(const char* uniform, int value) const {
    glProgramUniform1i(program_.name(), program_.location(uniform), value);
}

void Shader::set(const char* uniform, float value) const {
    glProgramUniform1f(program_.name(), program_.location(uniform), value);
}

void Shader::set(const char* uniform, glm::ivec2 value) const {
    glProgramUniform2iv(program_.name(), program_.location(uniform), 1, &value[0]);
}

void Shader::set(const char* uniform, glm::vec2 value) const {
    glProgramUniform2fv(program_.name(), program_.location(uniform), 1, &value[0]);
}

void Shader::set(const char* uniform, glm::vec3 value) const {
    glProgramUniform3fv(program_.name(), program_.location(uniform), 1, &value[0]);
}

void Shader::set(const char* uniform, glm::vec4 value) const {
    glProgramUniform4fv(program_.name(), program_.location(uniform), 1, &value[0]);
}

void Shader::set(const char* uniform, const glm::mat4& value) const {
    glProgramUniformMatrix4fv(program_.name(), program_.location(uniform), 1, GL_FALSE, &value[0][0]);
}

ScreenPass::ScreenPass(const std::string& fragment_path, const std::string& prelude)
    : Shader("common/screen.vert", fragment_path, prelude) {}

void ScreenPass::draw() const {
    use();
    glBindVertexArray(no_vertices_.name());
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace warpglass
