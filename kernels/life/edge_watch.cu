#include "kernels/life/edge_watch.hpp"

#include "kernels/atomic_add.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::life {
namespace {

// The first threads take both ends of a row, and the rest the top and bottom of a column of words.
struct LookAtEdges {
    Layout layout;
    const Word* words;
    std::uint64_t* sightings;

    WARPGLASS_HD Word row_ends(int y) const {
        const Word* row = words + layout.index(0, y);
        Word seen = 0;
        for (int i = 0; i < EdgeWatch::reach && i < layout.width; ++i) {
            const int x = layout.width - 1 - i;
            seen |= row[i] | row[x % layout.strip] >> (x / layout.strip);
        }
        return seen & 1;
    }

    WARPGLASS_HD Word column_ends(int column) const {
        Word seen = 0;
        for (int y = 0; y < EdgeWatch::reach && y < layout.height; ++y) {
            seen |= words[layout.index(column, y)] | words[layout.index(column, layout.height - 1 - y)];
        }
        return seen & layout.inside(column);
    }

    WARPGLASS_HD void operator()(std::size_t index) const {
        const int i = static_cast<int>(index);
        if ((i < layout.height ? row_ends(i) : column_ends(i - layout.height)) != 0)
            atomic_add(sightings, std::uint64_t{1});
    }
};

}  // namespace

void EdgeWatch::look(const Stream& stream, const UniverseView& universe) {
    const Layout& layout = universe.layout;
    for_each(stream, std::size_t{0} + layout.height + layout.strip,
             LookAtEdges{layout, universe.words, sightings_.data()});
}

}  // namespace warpglass::life
