// The members of Universe that set and read cells.

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "kernels/for_each_reporting.hpp"
#include "kernels/life/universe.hpp"

namespace warpglass::life {
namespace {

constexpr int density_bits = 16;

// Works through the binary digits of the probability from the lowest: OR with a fair random word takes p to
// (1 + p) / 2, and AND takes it to p / 2.
struct Randomise {
    Layout layout;
    Word* words;
    int top;
    unsigned probability;  // over 2^density_bits
    std::uint64_t seed;

    WARPGLASS_HD void operator()(int column, int row) const {
        const std::size_t index = layout.index(column, top + row);
        Word cells = 0;
        for (int digit = 0; digit < density_bits; ++digit) {
            const bool set = ((probability >> digit) & 1) != 0;
            if (!set && cells == 0) continue;
            const auto fair = static_cast<Word>(random_bits(seed, index * density_bits + digit));
            cells = set ? cells | fair : cells & fair;
        }
        words[index] = probability >> density_bits != 0 ? all_bits : cells;
    }
};

// Bit n is a cell's bit in plane n.
WARPGLASS_HD int bits_of_state(int state) {
    return state < 2 ? state : (state - 1) << 1;
}

WARPGLASS_HD int state_at(const Word* word, int bit, int planes, std::size_t plane_words) {
    int bits = 0;
    for (int plane = 0; plane < planes; ++plane)
        bits |= static_cast<int>((word[plane * plane_words] >> bit) & 1) << plane;
    return bits < 2 ? bits : (bits >> 1) + 1;
}

constexpr int unchanged = -1;

// Gives each cell of a rectangle the state that `source` returns for it. Cells a strip apart share a word, so one
// thread takes them all.
template <class Source>
struct SetCells {
    Layout layout;
    int planes;
    Word* words;
    int2 corner;
    int width;
    Source source;

    WARPGLASS_HD void operator()(int offset, int row) const {
        const int y = corner.y + row;
        for (int x = corner.x + offset; x < corner.x + width; x += layout.strip) {
            const int state = source(x, y);
            if (state == unchanged) continue;
            const int bits = bits_of_state(state);
            const Word cell = Word{1} << (x / layout.strip);
            for (int plane = 0; plane < planes; ++plane) {
                Word& word = words[plane * layout.plane_words() + layout.index(x % layout.strip, y)];
                word = ((bits >> plane) & 1) != 0 ? word | cell : word & ~cell;
            }
        }
    }
};

template <class Source>
void set_cells(const Stream& stream, const Layout& layout, int planes, Word* words, int2 corner, Size size,
               const Source& source) {
    for_each(stream, Size{std::min(size.width, layout.strip), size.height},
             SetCells<Source>{layout, planes, words, corner, size.width, source});
}

struct FromBytes {
    const std::uint8_t* states;
    int2 corner;
    int width;

    WARPGLASS_HD int operator()(int x, int y) const {
        return states[static_cast<std::size_t>(y - corner.y) * width + (x - corner.x)];
    }
};

struct UnderBrush {
    Stroke stroke;

    WARPGLASS_HD int operator()(int x, int y) const {
        const auto run = static_cast<float>(stroke.to.x - stroke.from.x);
        const auto rise = static_cast<float>(stroke.to.y - stroke.from.y);
        auto dx = static_cast<float>(x - stroke.from.x);
        auto dy = static_cast<float>(y - stroke.from.y);
        const float along = fminf(fmaxf((dx * run + dy * rise) / fmaxf(run * run + rise * rise, 1), 0), 1);
        dx -= along * run;
        dy -= along * rise;
        if (dx * dx + dy * dy > stroke.radius * stroke.radius) return unchanged;
        return stroke.alive ? 1 : 0;
    }
};

struct GetCells {
    UniverseView universe;
    int2 corner;
    int width;
    std::uint8_t* states;

    WARPGLASS_HD void operator()(int column, int row) const {
        const Layout& layout = universe.layout;
        const int x = corner.x + column;
        const Word* word = universe.words + layout.index(x % layout.strip, corner.y + row);
        states[static_cast<std::size_t>(row) * width + column] =
            state_at(word, x / layout.strip, universe.planes, layout.plane_words());
    }
};

struct AddRuns {
    Layout layout;
    Word* words;
    const Run* runs;

    WARPGLASS_HD void operator()(std::size_t index) const {
        const Run run = runs[index];
        const int last = run.start.x + run.length - 1;
        for (int x = run.start.x; x <= last && x < run.start.x + layout.strip; ++x) {
            // The run's cells in this word lie a strip apart.
            const Word cells = all_bits >> (word_bits - 1 - (last - x) / layout.strip) << (x / layout.strip);
            Word* word = words + layout.index(x % layout.strip, run.start.y);
            for (int bits = bits_of_state(run.state); bits != 0; bits >>= 1, word += layout.plane_words()) {
                if ((bits & 1) == 0) continue;
#ifdef __CUDA_ARCH__
                atomicOr(word, cells);
#else
                __atomic_fetch_or(word, cells, __ATOMIC_RELAXED);
#endif
            }
        }
    }
};

// Finds the runs in row y of a copy on the host. Most strips of a sparse pattern are empty, and are passed over.
void find_runs(const UniverseView& slab, int y, int top, const std::function<void(const Run&)>& take) {
    const Layout& layout = slab.layout;
    Word strips = 0;
    for (int column = 0; column < layout.strip; ++column) strips |= slab.occupied(column, y);
    Run run{};
    for (; strips != 0; strips &= strips - 1) {
        const int bit = __builtin_ctz(strips);
        const int first = bit * layout.strip;
        for (int x = first; x < std::min(first + layout.strip, layout.width); ++x) {
            const int state = state_at(slab.words + layout.index(x - first, y), bit, slab.planes, layout.plane_words());
            if (state != run.state || x != run.start.x + run.length) {
                if (run.state != 0) take(run);
                run = {{x, top + y}, 0, state};
            }
            ++run.length;
        }
    }
    if (run.state != 0) take(run);
}

// Work on a whole universe goes in slabs of this many rows, so that no launch runs long.
constexpr int slab_rows = 4096;

}  // namespace

void Universe::randomise(double density, std::uint64_t seed, Progress& progress) {
    const auto probability = static_cast<unsigned>(std::lround(std::clamp(density, 0.0, 1.0) * (1 << density_bits)));
    if (ageing_.planes > 0) cells_.clear(*stream_);
    for (int top = 0; top < layout_.height; top += slab_rows) {
        const int rows = std::min(slab_rows, layout_.height - top);
        const auto height = static_cast<float>(layout_.height);
        Progress slab = progress.part(static_cast<float>(top) / height, static_cast<float>(top + rows) / height);
        for_each(*stream_, Size{layout_.strip, rows}, Randomise{layout_, cells_.data(), top, probability, seed}, slab);
    }
    seal();
}

bool Universe::draw(const Stroke& stroke) {
    const int reach = static_cast<int>(stroke.radius);
    const int left = std::max(std::min(stroke.from.x, stroke.to.x) - reach, 0);
    const int right = std::min(std::max(stroke.from.x, stroke.to.x) + reach + 1, layout_.width);
    const int bottom = std::min(std::max(stroke.from.y, stroke.to.y) + reach + 1, layout_.height);
    const int first_row = std::max(std::min(stroke.from.y, stroke.to.y) - reach, 0);
    if (left >= right || first_row >= bottom) return false;
    for (int top = first_row; top < bottom; top += slab_rows) {
        set_cells(*stream_, layout_, planes(), cells_.data(), {left, top},
                  {right - left, std::min(slab_rows, bottom - top)}, UnderBrush{stroke});
    }
    seal();
    return true;
}

void Universe::put(int2 corner, const Cells& cells) {
    require_inside(corner, cells.size);
    if (std::any_of(cells.states.begin(), cells.states.end(), [&](int state) { return state >= rule_.states; })) {
        throw UsageError("a cell has a state that rule " + to_string(rule_) + " lacks");
    }
    if (cells.states.empty()) return;
    const Array<std::uint8_t> states(*stream_, cells.states);
    set_cells(*stream_, layout_, planes(), cells_.data(), corner, cells.size,
              FromBytes{states.data(), corner, cells.size.width});
    seal();
    stream_->synchronize();
}

Cells Universe::get(int2 corner, Size size) const {
    require_inside(corner, size);
    Cells cells(size);
    if (cells.states.empty()) return cells;
    Array<std::uint8_t> states(*stream_, size.area());
    for_each(*stream_, size, GetCells{view(), corner, size.width, states.data()});
    cells.states = states.download(*stream_);
    return cells;
}

void Universe::put(std::span<const Run> runs, Progress& progress) {
    for (const Run& run : runs) {
        require_inside(run.start, {run.length, 1});
        if (run.state < 0 || run.state >= rule_.states) throw UsageError("a run has a state that the rule lacks");
    }
    if (runs.empty()) return;
    Progress uploading = progress.part(0, 0);
    const Array<Run> on_device = upload_array(*stream_, runs, uploading);
    for (std::size_t first = 0; first < runs.size(); first += slab_rows) {
        progress.report(first, runs.size());
        for_each(*stream_, std::min<std::size_t>(slab_rows, runs.size() - first),
                 AddRuns{layout_, cells_.data(), on_device.data() + first});
    }
    seal();
    stream_->synchronize();
}

void Universe::get(const std::function<void(const Run&)>& take, Progress& progress) const {
    std::vector<Word> words;
    for (int top = 0; top < layout_.height; top += slab_rows) {
        const Layout slab(layout_.width, std::min(slab_rows, layout_.height - top));
        words.resize(slab.plane_words() * planes());
        for (int plane = 0; plane < planes(); ++plane) {
            stream_->copy(&words[plane * slab.plane_words()],
                          cells_.data() + plane * layout_.plane_words() + layout_.index(-margin, top),
                          slab.plane_words() * sizeof(Word));
        }
        stream_->synchronize();
        for (int y = 0; y < slab.height; ++y) {
            progress.report(top + y, layout_.height);
            find_runs({slab, planes(), words.data()}, y, top, take);
        }
    }
}

void Universe::require_inside(int2 corner, Size size) const {
    if (std::min({corner.x, corner.y, size.width, size.height}) < 0 || size.width > layout_.width - corner.x ||
        size.height > layout_.height - corner.y) {
        throw UsageError("the rectangle lies outside the universe");
    }
}

}  // namespace warpglass::life
