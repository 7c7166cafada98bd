#pragma once

#include <optional>

#include "core/input_event.hpp"
#include "ui/cards.hpp"
#include "views/pointer.hpp"

namespace warpglass::ui {

// Turns the events that the panels do not want into the scene's pointer. A drag belongs to where it began.
class PointerRouter {
public:
    // After ImGui has seen the event. Gives nothing if it is not the scene's.
    std::optional<Pointer> route(const InputEvent& event, Area scene_area, bool panels_want_it);
    // For a frame with no event: a button that is held goes on acting.
    std::optional<Pointer> held() const { return is_dragging() ? std::optional(state_) : std::nullopt; }

private:
    bool is_dragging() const { return state_.left || state_.right || state_.middle; }

    Pointer state_{.is_inside = false};
    glm::vec2 position_{-1};  // in the window
};

}  // namespace warpglass::ui
