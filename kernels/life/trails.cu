#include "kernels/life/trails.hpp"

#include <climits>

#include "kernels/life/set_cells.hpp"

namespace warpglass::life {
namespace {

struct Record {
    PlanesView universe;
    Word* words;

    // Returns the cells that were alive or warm, which are all that can leave anything behind.
    WARPGLASS_HD Word operator()(int column, int y) const {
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
        const Word busy = borrow | alive | stirred | old[Trails::heat_planes];
        for (int plane = 0; plane < Trails::heat_planes; ++plane) {
            word[plane * stride] = (old[plane] ^ borrow) | stirred;
            borrow &= ~old[plane];
        }
        return busy;
    }
};

// A pattern on a wide plane leaves most rows blank, and those need only a look at their cells.
void record_on_cpu(const Record& record, std::vector<std::uint8_t>& blank_rows) {
    const Layout& layout = record.universe.layout;
#pragma omp parallel for schedule(dynamic, 16) firstprivate(record) if (layout.plane_words() >= 1024)
    for (int y = 0; y < layout.height; ++y) {
        const Word* cells = record.universe.words + layout.index(0, y);
        Word busy = 0;
        for (int column = 0; column < layout.strip; ++column) busy |= cells[column];
        if (busy == 0 && blank_rows[y] != 0) continue;
        for (int column = 0; column < layout.strip; ++column) busy |= record(column, y);
        blank_rows[y] = busy == 0 ? 1 : 0;
    }
}

}  // namespace

Trails::Trails(const Stream& stream, const Layout& layout)
    : layout_(layout), words_(stream, layout.plane_words() * (heat_planes + 2)), blank_rows_(layout.height) {}

Array<Word>& Trails::words() {
    blank_rows_.assign(blank_rows_.size(), 0);
    return words_;
}

void Trails::add(const Stream& stream, const Trails& from, const Placement& placement) {
    set_cells(stream, view(), words().data(), placement.target().within({{0, 0}, {layout_.width, layout_.height}}),
              FromPlanes{from.view(), placement, INT_MAX});
}

void Trails::settle(const Stream& stream, const PlanesView& universe) {
    for (int generation = 0; generation < 2; ++generation) record(stream, universe);
    stream.clear(words().data(), heat_planes * layout_.plane_words() * sizeof(Word));
}

void Trails::record(const Stream& stream, const PlanesView& universe) {
    if (!stream.is_cuda()) return record_on_cpu({universe, words_.data()}, blank_rows_);
    for_each(stream, Size{universe.layout.strip, universe.layout.height}, Record{universe, words_.data()});
}

}  // namespace warpglass::life
