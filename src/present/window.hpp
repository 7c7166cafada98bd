#pragma once

#include <array>
#include <functional>

#include "present/presenter.hpp"

struct GLFWwindow;
struct GLFWcursor;

namespace warpglass {

// A GLFW window, on X11 or Wayland.
class Window final : public Presenter {
public:
    enum class Visibility { hidden, shown };

    // Throws Error, which names `warpglass render` if there is no display.
    Window(Size size, Visibility visibility, bool fits_screen = false);
    ~Window() override;
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    void poll(std::deque<InputEvent>& events, double wait_seconds) override;
    Size size() const override;
    float scale() const override;
    unsigned framebuffer() const override { return 0; }
    void present(const Presentation& presentation) override;
    std::string clipboard() override;
    void set_clipboard(const std::string& text) override;

    // What the constructor would need to give a window like this one.
    Size unscaled_size() const;
    void maximise();
    bool is_maximised() const;

private:
    static Window& of(GLFWwindow* handle);
    void listen();
    void note_modifiers(input::Modifiers modifiers);
    void note_key(int key, int scancode, int action, int modifiers);
    void note_pointer(double x, double y);
    void show_cursor(Cursor cursor);

    GLFWwindow* window_ = nullptr;
    std::array<GLFWcursor*, 3> cursors_{};  // in the order of Cursor
    Presentation shown_{"Warpglass"};
    input::Modifiers modifiers_;
    std::deque<InputEvent> events_;
};

// Xlib ends the program when its server goes away. While this lives, the thread that made it has a last act first.
// It must not outlive the window.
class DisplayLoss {
public:
    explicit DisplayLoss(std::function<void()> last_act);
    ~DisplayLoss();
    DisplayLoss(const DisplayLoss&) = delete;
    DisplayLoss& operator=(const DisplayLoss&) = delete;

private:
    using Handler = int (*)(void* display);

    static int end_program(void* display);

    static inline thread_local const DisplayLoss* current = nullptr;
    std::function<void()> last_act_;
    Handler (*set_handler_)(Handler) = nullptr;
    Handler earlier_handler_ = nullptr;
};

}  // namespace warpglass
