// A thread takes eight words across and up to 256 rows of one row of tiles. Each bit of those words lies in a tile of
// its own, so it keeps 32 counts: first in the nibbles of a word, then in its bytes, then apart.
// Limit: memory bandwidth.

#include "kernels/life/census.hpp"

#include <algorithm>

#include "kernels/atomic_add.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::life {
namespace {

static_assert(group_words == 1 << min_census_shift);
constexpr int rows_per_byte = 16;  // 16 rows of 8 cannot overflow a byte

struct CountTiles {
    Layout layout;
    const Word* plane;
    Tiles tiles;
    int first_row, rows;
    unsigned* counts;

    // Adds the count of bit b to byte b / 8 of bytes[b % 8].
    WARPGLASS_HD static void add_row(const Word* row, const Word (&inside)[group_words], Word (&bytes)[8]) {
        const uint4 low = reinterpret_cast<const uint4*>(row)[0];
        const uint4 high = reinterpret_cast<const uint4*>(row)[1];
        const Word words[group_words] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
        for (int bit = 0; bit < 4; ++bit) {
            Word nibbles = 0;
            for (int i = 0; i < group_words; ++i) nibbles += ((words[i] & inside[i]) >> bit) & 0x11111111U;
            bytes[bit] += nibbles & 0x0f0f0f0fU;
            bytes[bit + 4] += (nibbles >> 4) & 0x0f0f0f0fU;
        }
    }

    WARPGLASS_HD void operator()(int group, int band) const {
        const int column = group * group_words;
        const int top = first_row + band * rows;
        const int bottom = std::min(top + rows, layout.height);
        Word inside[group_words];
        for (int i = 0; i < group_words; ++i) inside[i] = layout.inside(column + i);

        unsigned totals[word_bits] = {};
        for (int start = top; start < bottom; start += rows_per_byte) {
            Word bytes[8] = {};
            for (int y = start; y < std::min(start + rows_per_byte, bottom); ++y) {
                add_row(plane + layout.index(column, y), inside, bytes);
            }
            for (int bit = 0; bit < word_bits; ++bit) totals[bit] += (bytes[bit % 8] >> (bit / 8 * 8)) & 0xff;
        }

        unsigned* tile_row = counts + static_cast<std::size_t>((top >> tiles.shift) - tiles.first.y) * tiles.size.width;
        for (int bit = 0; bit < word_bits; ++bit) {
            const int tile = ((column + bit * layout.strip) >> tiles.shift) - tiles.first.x;
            if (totals[bit] != 0 && tile >= 0 && tile < tiles.size.width) atomic_add(tile_row + tile, totals[bit]);
        }
    }
};

}  // namespace

void take_census(const Stream& stream, const Layout& layout, const Word* plane, const Tiles& tiles, unsigned* counts) {
    stream.clear(counts, tiles.size.area() * sizeof *counts);
    const auto row_of = [&](std::int64_t tile) {
        return static_cast<int>(std::clamp<std::int64_t>(tile << tiles.shift, 0, layout.height));
    };
    const int top = row_of(tiles.first.y);
    const int rows = std::min(1 << tiles.shift, 256);
    const Size threads{layout.strip / group_words, divide_up(row_of(tiles.first.y + tiles.size.height) - top, rows)};
    for_each(stream, threads, CountTiles{layout, plane, tiles, top, rows, counts});
}

}  // namespace warpglass::life
