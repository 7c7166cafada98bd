#pragma once

#include <cmath>

#include "layers/field/parameters.hpp"
#include "state/state_archive.hpp"
#include "views/pointer.hpp"

namespace warpglass {

// The line between a field and its filtered copy.
class Divider {
public:
    // As a share of the picture's width. 0 hides it.
    float place() const { return state_.place; }
    bool sweeps() const { return state_.phase >= 0; }

    // Acts on `divider` only when its text has changed.
    void update(const Settings& settings) {
        if (std::exchange(setting_, settings[field::keys::divider]) == settings[field::keys::divider]) return;
        const std::optional<double> given = field::divider_place(setting_);
        state_ = given ? State{static_cast<float>(*given)} : State{.phase = 0};
    }

    std::string text() const { return sweeps() ? "sweep" : to_text(std::round(1000.0 * place()) / 1000); }

    // Returns true while the pointer holds the line.
    bool drag(const Pointer& pointer) {
        constexpr float reach = 24;
        const auto width = static_cast<float>(pointer.picture.width);
        if (pointer.pressed || !pointer.left)
            is_held_ = pointer.left && !pointer.shift && std::abs(pointer.position.x - place() * width) < reach;
        if (is_held_) state_ = {clamp(pointer.position.x / width, 0.0F, 1.0F)};
        return is_held_;
    }

    void advance(int steps) {
        constexpr int period = 900;
        if (!sweeps()) return;
        state_.phase = (state_.phase % period + steps % period) % period;
        state_.place = 0.5F + 0.3F * std::sin(6.2831853F / period * static_cast<float>(state_.phase));
    }

    void exchange_state(StateArchive& archive) {
        if (!archive.lacks("divider")) archive.value("divider", state_);
        archive.require(place() >= 0 && place() <= 1, "divider", "it lies outside the picture");
    }

private:
    struct State {
        float place = 0.5F;
        std::int32_t phase = -1;  // steps into its sweep, or -1 if it holds still
    };

    State state_;
    std::string setting_;
    bool is_held_ = false;
};

}  // namespace warpglass
