#include "present/window.hpp"

#include <GLFW/glfw3.h>

#include <cmath>
#include <utility>

#include "warpglass/compute/error.hpp"

namespace warpglass {
namespace {

std::string last_glfw_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description == nullptr ? "no reason given" : description;
}

}  // namespace

Window::Window(Size size, Visibility visibility) {
    if (glfwInit() == GLFW_FALSE) {
        throw Error("there is no display to open a window on (" + last_glfw_error() +
                    "); `warpglass render` runs a scene without one");
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);  // scenes draw off-screen
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, visibility == Visibility::shown ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "warpglass");  // ties the window to the desktop entry
    window_ = glfwCreateWindow(size.width, size.height, title_.c_str(), nullptr, nullptr);
    if (window_ == nullptr) {
        const std::string cause = last_glfw_error();
        glfwTerminate();
        throw Error("cannot open a window with OpenGL 4.5 (" + cause +
                    "); `warpglass doctor` says what to do, and `warpglass render` needs no window");
    }
    glfwMakeContextCurrent(window_);
    glfwSwapInterval(0);
}

Window::~Window() {
    glfwDestroyWindow(window_);
    glfwTerminate();
}

Size Window::framebuffer_size() const {
    Size size;
    glfwGetFramebufferSize(window_, &size.width, &size.height);
    return size;
}

Size Window::unscaled_size() const {
    const auto unscale = [&](int pixels) {
        return static_cast<int>(std::lround(static_cast<float>(pixels) / scale()));
    };
    return {unscale(framebuffer_size().width), unscale(framebuffer_size().height)};
}

bool Window::is_minimised() const {
    return framebuffer_size().area() == 0 || glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_TRUE;
}

float Window::scale() const {
    float scale = 1;
    glfwGetWindowContentScale(window_, &scale, nullptr);
    return scale;
}

float Window::density() const {
    int width = 0;
    glfwGetWindowSize(window_, &width, nullptr);
    const int pixels = framebuffer_size().width;
    // Snapped, or a resize in progress would pass for a new display.
    return width > 0 && pixels >= width * scale() - 1 ? scale() : 1;
}

void Window::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

void Window::set_vsync(bool vsync) {
    if (std::exchange(vsync_, vsync) != vsync) glfwSwapInterval(vsync ? 1 : 0);
}

}  // namespace warpglass
