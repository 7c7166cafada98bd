#include "present/window.hpp"

#include <GLFW/glfw3.h>
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <utility>

#include "core/text.hpp"
#include "platform/log.hpp"
#include "present/gl_loader.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass {
namespace {

std::string last_glfw_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description == nullptr ? "no reason given" : description;
}

std::optional<KeyCode> key_code(int key, int scancode) {
    constexpr std::pair<int, KeyCode> named[]{{GLFW_KEY_ENTER, KeyCode::enter},
                                              {GLFW_KEY_KP_ENTER, KeyCode::enter},
                                              {GLFW_KEY_ESCAPE, KeyCode::escape},
                                              {GLFW_KEY_TAB, KeyCode::tab},
                                              {GLFW_KEY_BACKSPACE, KeyCode::backspace},
                                              {GLFW_KEY_DELETE, KeyCode::erase},
                                              {GLFW_KEY_LEFT, KeyCode::left},
                                              {GLFW_KEY_RIGHT, KeyCode::right},
                                              {GLFW_KEY_UP, KeyCode::up},
                                              {GLFW_KEY_DOWN, KeyCode::down},
                                              {GLFW_KEY_HOME, KeyCode::home},
                                              {GLFW_KEY_END, KeyCode::end},
                                              {GLFW_KEY_PAGE_UP, KeyCode::page_up},
                                              {GLFW_KEY_PAGE_DOWN, KeyCode::page_down},
                                              {GLFW_KEY_F1, KeyCode::f1},
                                              {GLFW_KEY_F11, KeyCode::f11},
                                              {GLFW_KEY_F12, KeyCode::f12}};
    for (const auto& [number, code] : named) {
        if (number == key) return code;
    }
    if (key < GLFW_KEY_SPACE || key > GLFW_KEY_GRAVE_ACCENT) return std::nullopt;
    // GLFW numbers keys by their place on a US keyboard, where Ctrl+Q would be Ctrl+A for the French.
    const char* label = glfwGetKeyName(key, scancode);
    if (label != nullptr && *label >= 'a' && *label <= 'z') return key_for(*label);
    return key_for(to_lower(static_cast<char>(key)));
}

input::Modifiers modifiers_in(int bits) {
    return {(bits & GLFW_MOD_CONTROL) != 0, (bits & GLFW_MOD_SHIFT) != 0};
}

}  // namespace

DisplayLoss::DisplayLoss(std::function<void()> last_act) : last_act_(std::move(last_act)) {
    // GLFW has loaded Xlib if it uses it.
    void* xlib = dlopen("libX11.so.6", RTLD_LAZY | RTLD_NOLOAD);
    if (xlib == nullptr) return;
    set_handler_ = reinterpret_cast<Handler (*)(Handler)>(dlsym(xlib, "XSetIOErrorHandler"));
    dlclose(xlib);
    if (set_handler_ == nullptr) return;
    current = this;
    earlier_handler_ = set_handler_(end_program);
}

DisplayLoss::~DisplayLoss() {
    if (set_handler_ != nullptr) set_handler_(earlier_handler_);
    current = nullptr;
}

int DisplayLoss::end_program(void* /*display*/) {
    // The act itself may meet the loss again, and another thread has none to run.
    if (const DisplayLoss* loss = std::exchange(current, nullptr)) {
        // A driver that has lost its display may never answer.
        constexpr unsigned patience_seconds = 120;
        alarm(patience_seconds);
        log_line("the connection to the X server is lost");
        try {
            loss->last_act_();
        } catch (const std::exception& error) {
            log_line(error.what());
        }
    }
    std::_Exit(1);
}

Window::Window(Size size, Visibility visibility, bool fits_screen) {
    if (glfwInit() == GLFW_FALSE) {
        throw Error("there is no display to open a window on (" + last_glfw_error() +
                    "); `warpglass serve` shows the app in a browser, and `warpglass render` needs no display");
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);  // scenes draw off-screen
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, visibility == Visibility::shown ? GLFW_TRUE : GLFW_FALSE);
    // These tie the window to the desktop entry.
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "warpglass");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "warpglass");
#ifdef GLFW_WAYLAND_APP_ID  // from GLFW 3.4
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "warpglass");
#endif
    if (GLFWmonitor* monitor = fits_screen ? glfwGetPrimaryMonitor() : nullptr) {
        Size room;
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.width, &room.height);
        if (room.area() > 0) size = {std::min(size.width, room.width), std::min(size.height, room.height)};
    }
    window_ = glfwCreateWindow(size.width, size.height, shown_.title.c_str(), nullptr, nullptr);
    if (window_ == nullptr) {
        const std::string cause = last_glfw_error();
        glfwTerminate();
        throw Error("cannot open a window with OpenGL 4.5 (" + cause +
                    "); `warpglass doctor` says what to do, and `warpglass render` needs no window");
    }
    glfwMakeContextCurrent(window_);
    glfwSwapInterval(0);
    load_opengl();
    listen();
}

Window::~Window() {
    glfwDestroyWindow(window_);
    glfwTerminate();
}

Window& Window::of(GLFWwindow* handle) {
    return *static_cast<Window*>(glfwGetWindowUserPointer(handle));
}

void Window::listen() {
    glfwSetWindowUserPointer(window_, this);
    glfwSetKeyCallback(window_, [](GLFWwindow* source, int key, int scancode, int action, int modifiers) {
        of(source).note_key(key, scancode, action, modifiers);
    });
    glfwSetCharCallback(window_, [](GLFWwindow* source, unsigned character) {
        of(source).events_.emplace_back(input::CharacterTyped{character});
    });
    glfwSetCursorPosCallback(window_, [](GLFWwindow* source, double x, double y) { of(source).note_pointer(x, y); });
    glfwSetCursorEnterCallback(window_, [](GLFWwindow* source, int entered) {
        if (entered == GLFW_FALSE) of(source).events_.emplace_back(input::PointerLeft{});
    });
    glfwSetMouseButtonCallback(window_, [](GLFWwindow* source, int button, int action, int modifiers) {
        if (button > GLFW_MOUSE_BUTTON_MIDDLE) return;
        of(source).note_modifiers(modifiers_in(modifiers));
        of(source).events_.emplace_back(input::ButtonChanged{static_cast<Button>(button), action == GLFW_PRESS});
    });
    glfwSetScrollCallback(window_, [](GLFWwindow* source, double /*across*/, double notches) {
        of(source).events_.emplace_back(input::Scrolled{static_cast<float>(notches)});
    });
    glfwSetDropCallback(window_, [](GLFWwindow* source, int count, const char** paths) {
        if (count > 0) of(source).events_.emplace_back(input::FileDropped{paths[0], {paths + 1, paths + count}});
    });
    glfwSetWindowCloseCallback(window_,
                               [](GLFWwindow* source) { of(source).events_.emplace_back(input::CloseRequested{}); });
}

void Window::note_modifiers(input::Modifiers modifiers) {
    if (std::exchange(modifiers_, modifiers) != modifiers) events_.emplace_back(modifiers);
}

void Window::note_key(int key, int scancode, int action, int modifiers) {
    // On X11 a modifier key's own event carries the state from before it.
    input::Modifiers held = modifiers_in(modifiers);
    if (key == GLFW_KEY_LEFT_CONTROL || key == GLFW_KEY_RIGHT_CONTROL) held.control = action != GLFW_RELEASE;
    if (key == GLFW_KEY_LEFT_SHIFT || key == GLFW_KEY_RIGHT_SHIFT) held.shift = action != GLFW_RELEASE;
    note_modifiers(held);
    if (action == GLFW_RELEASE || (modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER)) != 0) return;
    if (const std::optional<KeyCode> code = key_code(key, scancode))
        events_.emplace_back(input::KeyPressed{*code, action == GLFW_REPEAT});
}

// GLFW's unit is the pixel on X11, and on Wayland a scaled point.
void Window::note_pointer(double x, double y) {
    int width = 0;
    int pixels = 0;
    glfwGetWindowSize(window_, &width, nullptr);
    glfwGetFramebufferSize(window_, &pixels, nullptr);
    const double density = width > 0 ? 1.0 * pixels / width : 1;
    events_.emplace_back(input::PointerMoved{static_cast<float>(x * density), static_cast<float>(y * density)});
}

void Window::poll(std::deque<InputEvent>& events, double wait_seconds) {
    wait_seconds > 0 && events_.empty() ? glfwWaitEventsTimeout(wait_seconds) : glfwPollEvents();
    std::ranges::move(events_, std::back_inserter(events));
    events_.clear();
}

Size Window::size() const {
    Size size;
    if (glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_FALSE)
        glfwGetFramebufferSize(window_, &size.width, &size.height);
    return size;
}

float Window::scale() const {
    float scale = 1;
    glfwGetWindowContentScale(window_, &scale, nullptr);
    return scale;
}

// A cursor is made when it is first wanted, because GLFW 3.3 crashes making one on a Wayland display with no pointer.
void Window::show_cursor(Cursor cursor) {
    GLFWcursor*& made = cursors_.at(static_cast<std::size_t>(cursor));
    if (made == nullptr && cursor != Cursor::arrow)
        made = glfwCreateStandardCursor(cursor == Cursor::text ? GLFW_IBEAM_CURSOR : GLFW_HRESIZE_CURSOR);
    glfwSetCursor(window_, made);
}

void Window::present(const Presentation& presentation) {
    if (presentation.title != shown_.title) glfwSetWindowTitle(window_, presentation.title.c_str());
    if (presentation.cursor != shown_.cursor) show_cursor(presentation.cursor);
    if (presentation.vsync != shown_.vsync) glfwSwapInterval(presentation.vsync ? 1 : 0);
    shown_ = presentation;
    glfwSwapBuffers(window_);
}

std::string Window::clipboard() {
    const char* text = glfwGetClipboardString(window_);
    return text == nullptr ? "" : text;
}

void Window::set_clipboard(const std::string& text) {
    glfwSetClipboardString(window_, text.c_str());
}

Size Window::unscaled_size() const {
    const auto unscale = [&](int pixels) {
        return static_cast<int>(std::lround(static_cast<float>(pixels) / scale()));
    };
    return {unscale(size().width), unscale(size().height)};
}

void Window::maximise() {
    glfwMaximizeWindow(window_);
}

bool Window::is_maximised() const {
    return glfwGetWindowAttrib(window_, GLFW_MAXIMIZED) == GLFW_TRUE;
}

}  // namespace warpglass
