// Sets a box of cells one by one. Include it from a .cu file.
#pragma once

#include "kernels/life/planes.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::life {

// Work on a whole universe goes in slabs of this many rows, so that no launch runs long.
inline constexpr int slab_rows = 4096;

// What a source returns to leave a cell as it is. Else it returns the cell's bits, bit n for plane n.
inline constexpr int unchanged = -1;

// Cells a strip apart share a word, so one thread takes them all.
template <class Source>
struct SetCells {
    static constexpr int max_planes = 9;

    Layout layout;
    int planes;
    Word* words;
    Box box;
    Source source;

    WARPGLASS_HD void operator()(int offset, int row) const {
        const int y = box.corner.y + row;
        const int first = box.corner.x + offset;
        Word changed = 0;
        Word set[max_planes]{};
        Word cell = Word{1} << (first / layout.strip);
        for (int x = first; x < box.corner.x + box.size.width; x += layout.strip, cell <<= 1) {
            const int bits = source(x, y);
            if (bits == unchanged) continue;
            changed |= cell;
            for (int plane = 0; plane < max_planes; ++plane) set[plane] |= ((bits >> plane) & 1) != 0 ? cell : 0;
        }
        Word* word = words + layout.index(first % layout.strip, y);
        for (int plane = 0; plane < max_planes; ++plane, word += plane < planes ? layout.plane_words() : 0) {
            if (plane < planes) *word = (*word & ~changed) | set[plane];
        }
    }
};

template <class Source>
void set_cells(const Stream& stream, const PlanesView& shape, Word* words, Box box, const Source& source) {
    for (int top = box.corner.y; top < box.bottom(); top += slab_rows) {
        const Box slab = box.within({{box.corner.x, top}, {box.size.width, slab_rows}});
        for_each(stream, Size{std::min(slab.size.width, shape.layout.strip), slab.size.height},
                 SetCells<Source>{shape.layout, shape.planes, words, slab, source});
    }
}

// The cells of other planes, unless they are clear or their bits make a larger number than `max_bits`.
struct FromPlanes {
    PlanesView from;
    Placement placement;
    int max_bits;

    WARPGLASS_HD int operator()(int x, int y) const {
        const int2 at = placement.source_of(x, y);
        const int bits = from.holds(at.x, at.y) ? from.bits_at(at.x, at.y) : 0;
        return bits == 0 || bits > max_bits ? unchanged : bits;
    }
};

}  // namespace warpglass::life
