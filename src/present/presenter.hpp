#pragma once

#include <deque>
#include <string>
#include <vector>

#include "core/input_event.hpp"
#include "core/pixel_rect.hpp"

namespace warpglass {

enum class Cursor { arrow, text, resize_across };

// What goes with a finished picture.
struct Presentation {
    std::string title;
    Cursor cursor = Cursor::arrow;
    bool vsync = false;
    bool wants_text = false;
    PixelRect scene{};
    std::vector<PixelRect> windows{};  // the panel, menus, dialogs and cards
};

// Delivers input and takes finished pictures. Its OpenGL 4.5 context is current for as long as it lives.
class Presenter {
public:
    virtual ~Presenter() = default;

    // Appends what has happened since the last call. If nothing has, it waits up to this long for something.
    virtual void poll(std::deque<InputEvent>& events, double wait_seconds) = 0;

    // In pixels; 0x0 while nobody can see it.
    virtual Size size() const = 0;
    // How large the user wants things: 2 on a typical HiDPI display.
    virtual float scale() const = 0;
    // The picture lies within another page, such as a notebook.
    virtual bool is_embedded() const { return false; }
    // False if this frame would not be seen, so that it need not be presented.
    virtual bool wants_picture() { return true; }
    // The GL framebuffer to draw into.
    virtual unsigned framebuffer() const = 0;
    virtual void present(const Presentation& presentation) = 0;

    virtual std::string clipboard() = 0;
    virtual void set_clipboard(const std::string& text) = 0;
};

}  // namespace warpglass
