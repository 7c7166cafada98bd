#pragma once

#include <string>

#include "warpglass/compute/types.hpp"

struct GLFWwindow;

namespace warpglass {

// A GLFW window whose OpenGL 4.5 context is current for as long as it lives.
class Window {
public:
    enum class Visibility { hidden, shown };

    // Throws Error, which names `warpglass render` if there is no display.
    Window(Size size, Visibility visibility);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    GLFWwindow* handle() const { return window_; }

    // In pixels; 0x0 on some systems while minimised.
    Size framebuffer_size() const;
    // What the constructor would need to give a window like this one.
    Size unscaled_size() const;
    bool is_minimised() const;
    // How large the user wants things: 2 on a typical HiDPI display.
    float scale() const;
    // Pixels per window unit: the scale on Wayland, 1 on X11.
    float density() const;

    void set_title(const std::string& title);
    void set_vsync(bool vsync);

private:
    GLFWwindow* window_ = nullptr;
    std::string title_ = "Warpglass";
    bool vsync_ = false;
};

}  // namespace warpglass
