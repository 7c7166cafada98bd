// What a presenter delivers, in the order in which the user did it.
#pragma once

#include <string>
#include <variant>
#include <vector>

namespace warpglass {

// A key that types an ASCII character is that character, in lower case and as labelled on the user's keyboard.
enum class KeyCode {
    enter = 256,
    escape,
    tab,
    backspace,
    erase,
    left,
    right,
    up,
    down,
    home,
    end,
    page_up,
    page_down,
    f1,
    f11,
    f12,
};

constexpr KeyCode key_for(char character) {
    return static_cast<KeyCode>(character);
}

enum class Button { left, right, middle };

namespace input {

// In the framebuffer's pixels, from its top left corner.
struct PointerMoved {
    float x = 0;
    float y = 0;
};

struct PointerLeft {};

struct ButtonChanged {
    Button button = Button::left;
    bool is_down = false;
};

struct Scrolled {
    float notches = 0;  // positive away from the user
};

// Holds for the events that follow.
struct Modifiers {
    bool control = false;
    bool shift = false;

    bool operator==(const Modifiers&) const = default;
};

// Releases are not delivered: nothing depends on how long a key is held, so none can stick.
struct KeyPressed {
    KeyCode key{};
    bool is_repeat = false;
};

struct CharacterTyped {
    char32_t character = 0;
};

struct FileDropped {
    std::string path;
    std::vector<std::string> more_paths{};
};

struct CloseRequested {};

}  // namespace input

using InputEvent =
    std::variant<input::PointerMoved, input::PointerLeft, input::ButtonChanged, input::Scrolled, input::Modifiers,
                 input::KeyPressed, input::CharacterTyped, input::FileDropped, input::CloseRequested>;

}  // namespace warpglass
