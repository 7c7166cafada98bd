#pragma once

#include <glm/vec2.hpp>

#include "warpglass/compute/types.hpp"

namespace warpglass {

// The mouse over a scene, at one event. Lengths are in the picture's pixels, from its top left corner.
struct Pointer {
    glm::vec2 position{};
    glm::vec2 motion{};
    Size picture{};
    float scroll = 0;  // notches; positive zooms in
    bool left = false;
    bool right = false;
    bool middle = false;
    bool pressed = false;  // a button has just gone down
    bool shift = false;
    bool control = false;
    bool is_inside = true;  // false once, as it leaves the picture

    // From -1 to 1, with y up.
    glm::vec2 device_coordinates() const {
        return {2 * position.x / static_cast<float>(picture.width) - 1,
                1 - 2 * position.y / static_cast<float>(picture.height)};
    }
};

}  // namespace warpglass
