#pragma once

#include <algorithm>
#include <glm/common.hpp>
#include <optional>

#include "core/rounding.hpp"
#include "views/legend/legend.hpp"

namespace warpglass {

// Equal tiles in rows, from the top left. Where they would be too small to read, only some rows are in view.
class TileGrid {
public:
    struct Wishes {
        Size picture{1, 1};
        int columns = 0;  // With 0 it takes as many as make a landscape picture largest.
        bool may_scroll = false;
        int first_row = 0;
        PageStyle style{};
    };

    TileGrid() = default;
    TileGrid(int count, const Wishes& wishes)
        : picture_(wishes.picture.width, wishes.picture.height),
          columns_(std::clamp(wishes.columns, 1, std::max(count, 1))) {
        const auto rows_for = [&](int across) { return std::max(divide_up(count, across), 1); };
        const auto fit = [&](int across) {
            const Size tile = tile_for(across, rows_for(across));
            return std::min(tile.width * 3, tile.height * 4);
        };
        for (int across = 2; wishes.columns == 0 && across <= count; ++across) {
            if (fit(across) > fit(columns_)) columns_ = across;
        }
        rows_ = rows_in_view_ = rows_for(columns_);
        tile_ = tile_for(columns_, rows_);
        if (!wishes.may_scroll || count < 2 || wishes.style.has_room_for_brief_legend(tile_)) return;
        if (wishes.columns == 0) columns_ = std::clamp(picture_.x / scrolled_tile.width, 1, count);
        rows_ = rows_for(columns_);
        rows_in_view_ = std::clamp(picture_.y / scrolled_tile.height, 1, rows_);
        first_row_ = std::clamp(wishes.first_row, 0, rows_ - rows_in_view_);
        tile_ = tile_for(columns_, rows_in_view_);
    }

    Size tile() const { return tile_; }
    int rows() const { return rows_; }
    int rows_in_view() const { return rows_in_view_; }
    int first_row() const { return first_row_; }
    int row_of(std::size_t index) const { return static_cast<int>(index) / columns_; }

    // Nothing for a tile that is out of view.
    std::optional<Rect> area(std::size_t index) const {
        const glm::ivec2 place(static_cast<int>(index) % columns_, row_of(index) - first_row_),
            size(tile_.width, tile_.height);
        if (place.y < 0 || place.y >= rows_in_view_) return std::nullopt;
        const glm::ivec2 corner = glm::min(place * (size + gap), picture_ - size);
        return Rect::between(corner, corner + size);
    }

private:
    static constexpr int gap = 2;  // in pixels
    static constexpr Size scrolled_tile{170, 120};

    Size tile_for(int across, int down) const {
        return {std::max((picture_.x + gap) / across - gap, 1), std::max((picture_.y + gap) / down - gap, 1)};
    }

    glm::ivec2 picture_{1, 1};  // Kernels paint the tiles, so none may leave even a picture that is too small.
    int columns_ = 1;
    int rows_ = 1, rows_in_view_ = 1, first_row_ = 0;
    Size tile_{1, 1};
};

}  // namespace warpglass
