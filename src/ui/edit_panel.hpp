// The tools and commands of a scene that has an editor.
#pragma once

#include <array>

#include "core/input_event.hpp"
#include "ui/panels.hpp"

namespace warpglass::ui {

// Returns true if the key was one of the editor's.
bool press_edit_key(EditControl& edit, KeyCode key, input::Modifiers modifiers);
void draw_edit_items(EditControl& edit, DeferredActions& later);

class EditPanel {
public:
    void draw(AppController& app, DeferredActions& later);

private:
    std::array<char, 24> generation_{};
};

}  // namespace warpglass::ui
