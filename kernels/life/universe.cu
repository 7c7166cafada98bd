#include "kernels/life/universe.hpp"

#include <algorithm>
#include <string>

#include "core/input_error.hpp"
#include "kernels/atomic_add.hpp"
#include "kernels/life/pass.hpp"
#include "kernels/reporting.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::life {
namespace {

Layout checked_layout(Size size) {
    if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > Universe::max_side) {
        throw InputError("a universe's width and height must be from 1 to " + std::to_string(Universe::max_side));
    }
    return {size.width, size.height};
}

// Clears the bits past the end of each row. Planes follow one another, so they count as more rows here and below.
struct ClearSurplus {
    Layout layout;
    Word* words;
    int columns;

    WARPGLASS_HD void operator()(std::size_t index) const {
        const int column = layout.strip - 1 - static_cast<int>(index % columns);
        words[layout.index(column, static_cast<int>(index / columns))] &= layout.inside(column);
    }
};

// Fills a row's margins, and joins its ends as on a torus. On a bounded plane the passes mask the joint out.
struct FillMargins {
    Layout layout;
    Word* words;

    // `margin` cells from x on, going round the row as often as that takes.
    WARPGLASS_HD Word cells_from(const Word* row, int x) const {
        Word cells = 0;
        for (int i = 0; i < margin; ++i, ++x) {
            if (x == layout.width) x = 0;
            cells |= ((row[x % layout.strip] >> (x / layout.strip)) & 1) << i;
        }
        return cells;
    }

    WARPGLASS_HD void operator()(std::size_t y) const {
        const int strip = layout.strip;
        Word* row = words + layout.index(0, static_cast<int>(y));
        const int surplus = word_bits * strip - layout.width;
        if (surplus == 0) return rotate_into_margins(row);
        join_ragged_row(row, surplus);
    }

    // With no surplus bits the last strip ends where the first begins.
    WARPGLASS_HD void rotate_into_margins(Word* row) const {
        struct alignas(16) Group {
            Word words[margin];
        };
        auto* groups = reinterpret_cast<Group*>(row);
        const int count = layout.strip / margin;
        Group first = groups[0];
        Group last = groups[count - 1];
        for (Word& word : first.words) word = word >> 1 | word << (word_bits - 1);
        for (Word& word : last.words) word = word << 1 | word >> (word_bits - 1);
        groups[count] = first;
        groups[-1] = last;
    }

    // The row's first cells go after its last: into the surplus bits, and from there on into the right margin.
    WARPGLASS_HD void join_ragged_row(Word* row, int surplus) const {
        const int strip = layout.strip;
        const Word head = cells_from(row, 0);
        const Word tail = cells_from(row, (layout.width - margin % layout.width) % layout.width);
        for (int i = 0; i < margin && i < surplus; ++i) {
            const int x = layout.width + i;
            row[x % strip] |= ((head >> i) & 1) << (x / strip);
        }
        const Word overflow = surplus < margin ? head >> surplus : 0;
        for (int i = 0; i < margin; ++i) {
            row[i - margin] = row[strip - margin + i] << 1 | ((tail >> i) & 1);
            row[strip + i] = row[i] >> 1 | (overflow >> i) << (word_bits - 1);
        }
    }
};

struct AgeCells {
    Pass pass;

    WARPGLASS_HD void operator()(int column, int y) const {
        const std::size_t stride = pass.layout.plane_words();
        const Word* from = pass.from + pass.layout.index(column, y);
        Word* to = pass.to + pass.layout.index(column, y);
        *to = age_cells(pass.ageing.planes, pass.ageing.last_age, *from, *to, from + stride, to + stride, stride);
    }
};

struct CountCells {
    UniverseView universe;
    int rows;
    std::uint64_t* total;

    WARPGLASS_HD void operator()(int column, int band) const {
        const int end = std::min((band + 1) * rows, universe.layout.height);
        std::uint64_t count = 0;
        for (int y = band * rows; y < end; ++y) {
#ifdef __CUDA_ARCH__
            count += __popc(universe.occupied(column, y));
#else
            count += __builtin_popcount(universe.occupied(column, y));
#endif
        }
        if (count != 0) atomic_add(total, count);
    }
};

int run_pass([[maybe_unused]] const Stream& stream, const Pass& pass, int wanted) {
#if WARPGLASS_HAS_CUDA
    if (stream.is_cuda()) return run_pass_cuda(stream, pass, wanted);
#endif
    return run_pass_cpu(pass, wanted);
}

}  // namespace

Universe::Universe(const Stream& stream, Size size, Topology topology, const Rule& rule, Progress& progress)
    : stream_(&stream), layout_(checked_layout(size)), topology_(topology), rule_(rule), ageing_(rule) {
    const std::size_t words = layout_.plane_words() * planes();
    require_memory(stream.device(), 2 * words * sizeof(Word));
    cells_ = allocate_array<Word>(stream, words, progress);
    spare_ = allocate_array<Word>(stream, words, progress);
    population_ = Array<std::uint64_t>(stream, 1);
}

void Universe::advance(int generations) {
    while (generations > 0) {
        const Pass pass{layout_, topology_, rule_ == Rule{}, RuleTable(rule_), ageing_, cells_.data(), spare_.data()};
        const int made = run_pass(*stream_, pass, generations);
        if (made == 1 && ageing_.planes > 0) for_each(*stream_, Size{layout_.strip, layout_.height}, AgeCells{pass});
        std::swap(cells_, spare_);
        seal();
        generations -= made;
    }
}

void Universe::seal() {
    const std::size_t rows = static_cast<std::size_t>(layout_.height) * planes();
    const int ragged_columns = std::min(word_bits * layout_.strip - layout_.width, layout_.strip);
    for_each(*stream_, rows * ragged_columns, ClearSurplus{layout_, cells_.data(), ragged_columns});
    for_each(*stream_, rows, FillMargins{layout_, cells_.data()});
}

const std::uint64_t* Universe::count_population() {
    constexpr int max_bands = 128;  // few enough that the atomic additions cost little
    const int rows = std::max(divide_up(layout_.height, max_bands), 64);
    population_.clear(*stream_);
    for_each(*stream_, Size{layout_.strip, divide_up(layout_.height, rows)},
             CountCells{view(), rows, population_.data()});
    return population_.data();
}

std::uint64_t Universe::population() {
    count_population();
    return population_.download(*stream_).front();
}

}  // namespace warpglass::life
