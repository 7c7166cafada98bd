// Planes of bits, one after another in one array, and boxes of cells within them.
#pragma once

#include <algorithm>

#include "kernels/life/layout.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass::life {

struct PlanesView {
    Layout layout;
    int planes;
    const Word* words;

    // The cells of a word that are set in any plane: in a universe, those that are alive or dying.
    WARPGLASS_HD Word occupied(int column, int y) const {
        Word cells = 0;
        for (int plane = 0; plane < planes; ++plane)
            cells |= words[plane * layout.plane_words() + layout.index(column, y)];
        return cells & layout.inside(column);
    }

    WARPGLASS_HD bool holds(int x, int y) const { return x >= 0 && y >= 0 && x < layout.width && y < layout.height; }

    // Bit n is the cell's bit in plane n.
    WARPGLASS_HD int bits_at(int x, int y) const {
        const Word* word = words + layout.index(x % layout.strip, y);
        int bits = 0;
        for (int plane = 0; plane < planes; ++plane)
            bits |= static_cast<int>((word[plane * layout.plane_words()] >> (x / layout.strip)) & 1) << plane;
        return bits;
    }
};

struct Box {
    int right() const { return corner.x + size.width; }
    int bottom() const { return corner.y + size.height; }
    bool is_empty() const { return size.area() == 0; }
    Box moved(int dx, int dy) const { return {{corner.x + dx, corner.y + dy}, size}; }
    Box widened(int by) const { return {{corner.x - by, corner.y - by}, {size.width + 2 * by, size.height + 2 * by}}; }
    bool contains(Box other) const { return within(other).size == other.size; }

    // The part that lies in another box.
    Box within(Box other) const {
        const int2 first{std::max(corner.x, other.corner.x), std::max(corner.y, other.corner.y)};
        const Size left{std::min(right(), other.right()) - first.x, std::min(bottom(), other.bottom()) - first.y};
        return left.width > 0 && left.height > 0 ? Box{first, left} : Box{};
    }

    // The smallest box that holds both.
    Box joined(Box other) const {
        if (is_empty() || other.is_empty()) return is_empty() ? other : *this;
        const int2 first{std::min(corner.x, other.corner.x), std::min(corner.y, other.corner.y)};
        return {first, {std::max(right(), other.right()) - first.x, std::max(bottom(), other.bottom()) - first.y}};
    }

    int2 corner{};
    Size size{};
};

enum class Turn { none, clockwise, anticlockwise, left_right, top_bottom };

// Takes a box of one grid to a place in another, turned or mirrored on the way.
struct Placement {
    Box target() const {
        const bool swaps = turn == Turn::clockwise || turn == Turn::anticlockwise;
        return {corner, swaps ? Size{source.size.height, source.size.width} : source.size};
    }

    // Where a cell of the target comes from.
    WARPGLASS_HD int2 source_of(int x, int y) const {
        int2 at{x - corner.x, y - corner.y};
        if (turn == Turn::clockwise || turn == Turn::anticlockwise) at = {at.y, at.x};
        if (turn == Turn::left_right || turn == Turn::anticlockwise) at.x = source.size.width - 1 - at.x;
        if (turn == Turn::top_bottom || turn == Turn::clockwise) at.y = source.size.height - 1 - at.y;
        return {source.corner.x + at.x, source.corner.y + at.y};
    }

    Box source;
    int2 corner{};
    Turn turn = Turn::none;
};

}  // namespace warpglass::life
