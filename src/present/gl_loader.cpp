#include "present/gl_loader.hpp"

#include <string>

#include "gl/api.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass {

void load_opengl() {
    // Under EGL and Wayland GLEW loads all of OpenGL, and then finds no GLX display, which nothing here needs.
    const GLenum status = glewInit();
    if (status != GLEW_OK && status != GLEW_ERROR_NO_GLX_DISPLAY)
        throw Error(std::string("GLEW cannot load OpenGL: ") +
                    reinterpret_cast<const char*>(glewGetErrorString(status)));
    if (GLEW_VERSION_4_5 == GL_FALSE) throw Error("GLEW does not find the functions of OpenGL 4.5");
}

}  // namespace warpglass
