#pragma once

#include <glm/mat4x4.hpp>
#include <string>

#include "gl/program.hpp"

namespace warpglass {

// A program from two files under shaders/. They get their #version line here, and may #include "paths/under/shaders".
class Shader {
public:
    // The prelude goes before both sources, for #defines.
    Shader(const std::string& vertex_path, const std::string& fragment_path, const std::string& prelude = "");

    void use() const { program_.use(); }

    void set(const char* uniform, int value) const;
    void set(const char* uniform, float value) const;
    void set(const char* uniform, glm::ivec2 value) const;
    void set(const char* uniform, glm::vec2 value) const;
    void set(const char* uniform, glm::vec3 value) const;
    void set(const char* uniform, glm::vec4 value) const;
    void set(const char* uniform, const glm::mat4& value) const;

private:
    gl::Program program_;
};

// A fragment shader run over the whole viewport. It gets `in vec2 uv`, from (0, 0) at the bottom left to (1, 1).
class ScreenPass : public Shader {
public:
    explicit ScreenPass(const std::string& fragment_path, const std::string& prelude = "");

    void draw() const;

private:
    gl::VertexArray no_vertices_ = gl::make_vertex_array();
};

}  // namespace warpglass
