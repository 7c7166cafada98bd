#include "kernels/life/survey.hpp"

#include "kernels/atomic_add.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::life {
namespace {

// A thread takes a column of words in a band of rows. The bands are few enough that their atomic updates cost little.
int band_rows(const Layout& layout) {
    return std::max(divide_up(layout.height, 128), 64);
}

WARPGLASS_HD int count_bits(Word word) {
#ifdef __CUDA_ARCH__
    return __popc(word);
#else
    return __builtin_popcount(word);
#endif
}

struct CountCells {
    PlanesView cells;
    int rows;
    std::uint64_t* total;

    WARPGLASS_HD void operator()(int column, int band) const {
        const int end = std::min((band + 1) * rows, cells.layout.height);
        std::uint64_t count = 0;
        for (int y = band * rows; y < end; ++y) count += count_bits(cells.occupied(column, y));
        if (count != 0) atomic_add(total, count);
    }
};

// Finds how far the cells reach from the left, top, right and bottom edges. All four are maxima that start at zero.
struct FindExtremes {
    PlanesView cells;
    int rows;
    int* reaches;

    WARPGLASS_HD static void raise(int* maximum, int value) {
#ifdef __CUDA_ARCH__
        if (value > *maximum) atomicMax(maximum, value);
#else
        int seen = __atomic_load_n(maximum, __ATOMIC_RELAXED);
        while (seen < value &&
               !__atomic_compare_exchange_n(maximum, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
        }
#endif
    }

    WARPGLASS_HD void operator()(int column, int band) const {
        const Layout& layout = cells.layout;
        Word strips = 0;
        int first_row = layout.height, last_row = 0;
        for (int y = band * rows; y < std::min((band + 1) * rows, layout.height); ++y) {
            const Word word = cells.occupied(column, y);
            strips |= word;
            first_row = word != 0 ? std::min(first_row, y) : first_row;
            last_row = word != 0 ? y : last_row;
        }
        if (strips == 0) return;
        int first_strip = 0, last_strip = word_bits - 1;
        while ((strips >> first_strip & 1) == 0) ++first_strip;
        while ((strips >> last_strip & 1) == 0) --last_strip;
        raise(reaches, last_strip * layout.strip + column + 1);
        raise(reaches + 1, last_row + 1);
        raise(reaches + 2, layout.width - (first_strip * layout.strip + column));
        raise(reaches + 3, layout.height - first_row);
    }
};

}  // namespace

const std::uint64_t* Survey::count(const PlanesView& cells) {
    const int rows = band_rows(cells.layout);
    population_.clear(*stream_);
    for_each(*stream_, Size{cells.layout.strip, divide_up(cells.layout.height, rows)},
             CountCells{cells, rows, population_.data()});
    return population_.data();
}

std::uint64_t Survey::population(const PlanesView& cells) {
    count(cells);
    return population_.download(*stream_).front();
}

Box Survey::bounds(const PlanesView& cells) {
    const Layout& layout = cells.layout;
    const int rows = band_rows(layout);
    extremes_.clear(*stream_);
    for_each(*stream_, Size{layout.strip, divide_up(layout.height, rows)}, FindExtremes{cells, rows, extremes_.data()});
    const std::vector<int> reaches = extremes_.download(*stream_);
    if (reaches[0] == 0) return {};
    const int2 corner{layout.width - reaches[2], layout.height - reaches[3]};
    return {corner, {reaches[0] - corner.x, reaches[1] - corner.y}};
}

}  // namespace warpglass::life
