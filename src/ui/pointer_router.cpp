#include "ui/pointer_router.hpp"

#include <array>
#include <utility>

namespace warpglass::ui {

std::optional<Pointer> PointerRouter::route(const InputEvent& event, Area scene_area, bool panels_want_it) {
    const auto* moved = std::get_if<input::PointerMoved>(&event);
    const auto* changed = std::get_if<input::ButtonChanged>(&event);
    const auto* scrolled = std::get_if<input::Scrolled>(&event);
    const bool has_left = std::holds_alternative<input::PointerLeft>(event);
    if (const auto* modifiers = std::get_if<input::Modifiers>(&event)) {
        state_.shift = modifiers->shift;
        state_.control = modifiers->control;
    }
    if (moved == nullptr && changed == nullptr && scrolled == nullptr && !has_left) return std::nullopt;

    const glm::vec2 before = position_;
    if (moved != nullptr) position_ = {moved->x, moved->y};
    state_.position = position_ - glm::vec2(scene_area.corner.x, scene_area.corner.y);
    state_.picture = {static_cast<int>(scene_area.size.x), static_cast<int>(scene_area.size.y)};
    const bool is_inside =
        is_dragging() || (!panels_want_it && !has_left && state_.position.x >= 0 && state_.position.y >= 0);
    const bool was_inside = std::exchange(state_.is_inside, is_inside);
    if (!is_inside) return was_inside ? std::optional(state_) : std::nullopt;

    if (changed != nullptr)
        *std::array{&state_.left, &state_.right, &state_.middle}.at(static_cast<std::size_t>(changed->button)) =
            changed->is_down;
    Pointer pointer = state_;
    if (was_inside) pointer.motion = position_ - before;
    pointer.pressed = changed != nullptr && changed->is_down;
    pointer.scroll = scrolled != nullptr ? scrolled->notches : 0;
    return pointer;
}

}  // namespace warpglass::ui
