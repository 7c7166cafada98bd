// NVRTC compiles this file too.
#pragma once

#include <cstddef>
#include <cstdint>

#include "warpglass/compute/types.hpp"

namespace warpglass::life {

using Word = std::uint32_t;
inline constexpr int word_bits = 32;
inline constexpr Word all_bits = ~Word{0};

enum class Topology { torus, plane };

// Rows are aligned to groups of this many words.
inline constexpr int group_words = 8;

// Where each cell of a universe lies in a plane of bits.
//
// A row is cut into 32 strips of `strip` cells, and the strips are laid on top of one another: cell x is bit
// x / strip of word x % strip. A cell's left and right neighbours are then the same bit of the words on either
// side, so a generation is a 3x3 stencil on whole words, with no shifts. The margins continue each strip into the
// next one.
struct Layout {
    WARPGLASS_HD Layout(int columns, int rows, int margin_words = group_words)
        : width(columns),
          height(rows),
          margin(margin_words),
          strip((columns + word_bits * margin - 1) / (word_bits * margin) * margin),
          ragged_from_(columns % strip),
          whole_strips_(static_cast<Word>((std::uint64_t{1} << (columns / strip)) - 1)) {}

    int width = 0;
    int height = 0;
    int margin = 0;  // Spare words at each end of a row, in whole groups. A pass reaches no farther than this.
    int strip = 0;   // a multiple of the margin

    bool operator==(const Layout&) const = default;

    WARPGLASS_HD int pitch() const { return strip + 2 * margin; }
    WARPGLASS_HD std::size_t plane_words() const { return static_cast<std::size_t>(pitch()) * height; }

    // The index of a word in its plane. `column` may lie in a margin.
    WARPGLASS_HD std::size_t index(int column, int y) const {
        return static_cast<std::size_t>(pitch()) * y + static_cast<std::size_t>(margin + column);
    }

    // The bits of a word that are cells of the universe. `column` may lie in a margin.
    WARPGLASS_HD Word inside(int column) const {
        if (column < 0) return inside_strip(column + strip) << 1;
        if (column >= strip) return inside_strip(column - strip) >> 1;
        return inside_strip(column);
    }

    // Row y of the torus, for any y.
    WARPGLASS_HD int wrapped_row(int y) const { return (y % height + height) % height; }

private:
    WARPGLASS_HD Word inside_strip(int column) const {
        return column < ragged_from_ ? whole_strips_ << 1 | 1 : whole_strips_;
    }

    int ragged_from_ = 0;
    Word whole_strips_ = 0;
};

}  // namespace warpglass::life
