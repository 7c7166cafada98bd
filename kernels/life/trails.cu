#include "kernels/life/trails.hpp"

#include "compute/for_each.hpp"

namespace warpglass::life {
namespace {

struct Record {
    UniverseView universe;
    Word* words;

    WARPGLASS_HD void operator()(int column, int y) const {
        const std::size_t stride = universe.layout.plane_words();
        const std::size_t index = universe.layout.index(column, y);
        Word* word = words + index;
        Word old[Trails::heat_planes + 2];
        for (int plane = 0; plane < Trails::heat_planes + 2; ++plane) old[plane] = word[plane * stride];

        const Word alive = universe.words[index] & universe.layout.inside(column);
        const Word stirred = alive ^ old[Trails::heat_planes + 1];
        word[Trails::heat_planes * stride] = alive;
        word[(Trails::heat_planes + 1) * stride] = old[Trails::heat_planes];

        // Subtracts one from every heat that is not zero.
        Word borrow = 0;
        for (int plane = 0; plane < Trails::heat_planes; ++plane) borrow |= old[plane];
        for (int plane = 0; plane < Trails::heat_planes; ++plane) {
            word[plane * stride] = (old[plane] ^ borrow) | stirred;
            borrow &= ~old[plane];
        }
    }
};

}  // namespace

Trails::Trails(const Stream& stream, const Layout& layout) : words_(stream, layout.plane_words() * (heat_planes + 2)) {}

void Trails::record(const Stream& stream, const UniverseView& universe) {
    for_each(stream, Size{universe.layout.strip, universe.layout.height}, Record{universe, words_.data()});
}

}  // namespace warpglass::life
