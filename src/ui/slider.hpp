#pragma once

#include <array>
#include <optional>
#include <string>

#include "state/parameter.hpp"

namespace warpglass::ui {

// A bar that fills up behind its digits. Ctrl+click or a right click turns it into a text field.
class Sliders {
public:
    struct Edit {
        std::string text;
        bool is_typed = false;
    };

    // Takes the rest of the line. One that restarts the scene reports only when it is let go.
    std::optional<Edit> draw(const Parameter& parameter, double value);

private:
    std::optional<Edit> draw_field(double value);

    std::string typed_key_;  // of the parameter whose field is open
    bool wants_focus_ = false;
    std::array<char, 64> field_{};
};

}  // namespace warpglass::ui
