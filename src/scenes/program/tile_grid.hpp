#pragma once

#include <algorithm>
#include <glm/common.hpp>

#include "core/rounding.hpp"
#include "views/rect.hpp"

namespace warpglass::program {

// Equal tiles in rows, from the top left.
class TileGrid {
public:
    TileGrid() = default;
    // With 0 columns it takes as many as make a landscape picture largest.
    TileGrid(Size picture, int count, int columns)
        : picture_(picture.width, picture.height), columns_(std::clamp(columns, 1, std::max(count, 1))) {
        const auto tile_for = [&](int across) {
            const int down = std::max(divide_up(count, across), 1);
            return Size{std::max((picture.width + gap) / across - gap, 1),
                        std::max((picture.height + gap) / down - gap, 1)};
        };
        const auto fit = [&](int across) { return std::min(tile_for(across).width * 3, tile_for(across).height * 4); };
        for (int across = 2; columns == 0 && across <= count; ++across) {
            if (fit(across) > fit(columns_)) columns_ = across;
        }
        tile_ = tile_for(columns_);
    }

    Size tile() const { return tile_; }
    Rect area(std::size_t index) const {
        const glm::ivec2 place(static_cast<int>(index) % columns_, static_cast<int>(index) / columns_),
            size(tile_.width, tile_.height), corner = glm::min(place * (size + gap), picture_ - size);
        return Rect::between(corner, corner + size);
    }

private:
    static constexpr int gap = 2;  // in pixels

    glm::ivec2 picture_{1, 1};  // Kernels paint the tiles, so none may leave even a picture that is too small.
    int columns_ = 1;
    Size tile_{1, 1};
};

}  // namespace warpglass::program
