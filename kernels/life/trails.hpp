#pragma once

#include "kernels/life/planes.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::life {

// How lately each cell was stirred, for the picture. A cell that differs from itself two generations ago gets the
// greatest heat, and then cools by one a generation. So still lifes and blinkers go cold, and gliders leave tails.
// Heat is kept like the cells themselves, one bit to a plane.
class Trails {
public:
    static constexpr int heat_planes = 6;
    static constexpr int max_heat = (1 << heat_planes) - 1;
    // The heat depends on only this many of the latest generations.
    static constexpr int memory = max_heat + 2;

    Trails(const Stream& stream, const Layout& layout);

    void record(const Stream& stream, const PlanesView& universe);

    // As if the cells had always been so.
    void settle(const Stream& stream, const PlanesView& universe);
    // Takes over a box of the trails of a universe that has since changed its size.
    void add(const Stream& stream, const Trails& from, const Placement& placement);

    // The planes of heat, lowest bit first.
    const Word* heat() const { return words_.data(); }
    Array<Word>& words();

private:
    PlanesView view() const { return {layout_, heat_planes + 2, words_.data()}; }

    Layout layout_;
    Array<Word> words_;                     // the heat, then the live cells of the last two generations
    std::vector<std::uint8_t> blank_rows_;  // 1 where the CPU knows that a row of every plane is 0
};

}  // namespace warpglass::life
