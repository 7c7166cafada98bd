#pragma once

#include <string>

#include "gl/object.hpp"

namespace warpglass::gl {

struct ShaderSource {
    std::string name;  // for error messages
    std::string text;
};

class Program {
public:
    Program() = default;
    // Throws Error with the compiler's log.
    Program(const ShaderSource& vertex, const ShaderSource& fragment);

    GLuint name() const { return program_.name(); }
    void use() const;
    GLint location(const char* uniform) const;

private:
    Object<Kind::program> program_;
};

}  // namespace warpglass::gl
