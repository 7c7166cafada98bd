#pragma once

#include <glm/vec2.hpp>

#include "warpglass/compute/types.hpp"

namespace warpglass {

// In the picture's pixels, from its top left corner.
struct Rect {
    float left = 0, top = 0, right = 0, bottom = 0;

    static Rect of(Size picture) {
        return {0, 0, static_cast<float>(picture.width), static_cast<float>(picture.height)};
    }
    static Rect between(glm::vec2 top_left, glm::vec2 bottom_right) {
        return {top_left.x, top_left.y, bottom_right.x, bottom_right.y};
    }

    float width() const { return right - left; }
    float height() const { return bottom - top; }
    glm::vec2 size() const { return {width(), height()}; }
    Size pixels() const { return {static_cast<int>(width()), static_cast<int>(height())}; }
    glm::vec2 centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
    bool contains(glm::vec2 point) const {
        return point.x >= left && point.x < right && point.y >= top && point.y < bottom;
    }
    Rect grown(float margin) const { return {left - margin, top - margin, right + margin, bottom + margin}; }
    Rect moved(glm::vec2 by) const { return {left + by.x, top + by.y, right + by.x, bottom + by.y}; }
    bool operator==(const Rect&) const = default;
};

}  // namespace warpglass
