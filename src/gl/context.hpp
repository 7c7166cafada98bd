// Questions about the current GL context.
#pragma once

#include <string>

#include "gl/api.hpp"

namespace warpglass::gl {

struct ContextInfo {
    std::string vendor;
    std::string renderer;
    std::string version;
};

bool has_context();
ContextInfo context_info();
GLint integer(GLenum name);

}  // namespace warpglass::gl
