#include "gl/context.hpp"

namespace warpglass::gl {
namespace {

std::string text(GLenum name) {
    const GLubyte* value = glGetString(name);
    return value == nullptr ? "" : reinterpret_cast<const char*>(value);
}

}  // namespace

bool has_context() {
    return glGetString(GL_VERSION) != nullptr;
}

ContextInfo context_info() {
    return {text(GL_VENDOR), text(GL_RENDERER), text(GL_VERSION)};
}

GLint integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

}  // namespace warpglass::gl
