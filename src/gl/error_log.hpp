#pragma once

#include <string>
#include <utility>

#include "gl/api.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass::gl {

// Collects the errors that the current context's debug output reports, for as long as it lives.
class ErrorLog {
public:
    ErrorLog() {
        glEnable(GL_DEBUG_OUTPUT);
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        glDebugMessageCallback(on_message, this);
    }
    ~ErrorLog() { glDebugMessageCallback(nullptr, nullptr); }
    ErrorLog(const ErrorLog&) = delete;
    ErrorLog& operator=(const ErrorLog&) = delete;

    void throw_if_any() {
        if (!errors_.empty()) throw UsageError("OpenGL reported:\n" + std::exchange(errors_, {}));
    }

private:
    static void on_message(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum /*severity*/, GLsizei /*length*/,
                           const GLchar* message, const void* log) {
        if (type != GL_DEBUG_TYPE_ERROR) return;
        static_cast<const ErrorLog*>(log)->errors_.append(message).push_back('\n');
    }

    mutable std::string errors_;  // GL hands the callback a pointer to const
};

}  // namespace warpglass::gl
