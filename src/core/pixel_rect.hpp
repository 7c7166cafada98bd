#pragma once

#include <algorithm>

#include "warpglass/compute/types.hpp"

namespace warpglass {

// Whole pixels, counted from the top left corner. The right and bottom edges are outside it.
struct PixelRect {
    int left = 0, top = 0, right = 0, bottom = 0;

    static PixelRect of(Size size) { return {0, 0, size.width, size.height}; }
    // The largest with the picture's shape, in the middle of an area.
    static PixelRect fitted(Size picture, Size area) {
        const double scale = std::min(1.0 * area.width / picture.width, 1.0 * area.height / picture.height);
        const int width = std::max(1, static_cast<int>(picture.width * scale + 1e-6));
        const int height = std::max(1, static_cast<int>(picture.height * scale + 1e-6));
        const int left = (area.width - width) / 2, top = (area.height - height) / 2;
        return {left, top, left + width, top + height};
    }

    int width() const { return right - left; }
    int height() const { return bottom - top; }
    bool is_empty() const { return width() <= 0 || height() <= 0; }
    std::size_t area() const { return is_empty() ? 0 : Size{width(), height()}.area(); }

    PixelRect within(PixelRect other) const {
        return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
                std::min(bottom, other.bottom)};
    }
    PixelRect joined(PixelRect other) const {
        return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
                std::max(bottom, other.bottom)};
    }

    bool operator==(const PixelRect&) const = default;
};

}  // namespace warpglass
