#include "kernels/life/cell_grid.hpp"

#include <algorithm>
#include <cmath>

#include "core/input_error.hpp"
#include "core/random.hpp"
#include "kernels/for_each_reporting.hpp"
#include "kernels/life/set_cells.hpp"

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

WARPGLASS_HD int state_of_bits(int bits) {
    return bits < 2 ? bits : (bits >> 1) + 1;
}

struct AtRandom {
    float density;
    std::uint64_t seed;

    WARPGLASS_HD int operator()(int x, int y) const {
        return random_unit(seed, static_cast<std::uint64_t>(y) * CellGrid::max_side + x) < density ? 1 : 0;
    }
};

struct FromBytes {
    const std::uint8_t* states;
    int2 corner;
    int width;

    WARPGLASS_HD int operator()(int x, int y) const {
        return bits_of_state(states[static_cast<std::size_t>(y - corner.y) * width + (x - corner.x)]);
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
    PlanesView cells;
    int2 corner;
    int width;
    std::uint8_t* states;

    WARPGLASS_HD void operator()(int column, int row) const {
        states[static_cast<std::size_t>(row) * width + column] =
            state_of_bits(cells.bits_at(corner.x + column, corner.y + row));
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
void find_runs(const PlanesView& slab, int y, int top, const std::function<void(const Run&)>& take) {
    const Layout& layout = slab.layout;
    Word strips = 0;
    for (int column = 0; column < layout.strip; ++column) strips |= slab.occupied(column, y);
    Run run{};
    for (; strips != 0; strips &= strips - 1) {
        const int bit = __builtin_ctz(strips);
        const int first = bit * layout.strip;
        for (int x = first; x < std::min(first + layout.strip, layout.width); ++x) {
            const int state = state_of_bits(slab.bits_at(x, y));
            if (state != run.state || x != run.start.x + run.length) {
                if (run.state != 0) take(run);
                run = {{x, top + y}, 0, state};
            }
            ++run.length;
        }
    }
    if (run.state != 0) take(run);
}

Layout checked_layout(Size size, int margin) {
    CellGrid::require_sides(size);
    return {size.width, size.height, margin};
}

}  // namespace

Box Stroke::box() const {
    return Box{from, {1, 1}}.joined({to, {1, 1}}).widened(static_cast<int>(radius));
}

void CellGrid::require_sides(Size size) {
    if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > max_side)
        throw InputError("a universe's width and height must be from 1 to " + std::to_string(max_side));
}

CellGrid::CellGrid(const Stream& stream, Size size, int states, int margin, Progress& progress)
    : stream_(&stream),
      layout_(checked_layout(size, margin)),
      ageing_(states),
      words_(allocate_array<Word>(stream, layout_.plane_words() * (1 + ageing_.planes), progress)) {}

void CellGrid::randomise(double density, std::uint64_t seed, Progress& progress) {
    const auto probability = static_cast<unsigned>(std::lround(std::clamp(density, 0.0, 1.0) * (1 << density_bits)));
    if (ageing_.planes > 0) words_.clear(*stream_);
    for (int top = 0; top < layout_.height; top += slab_rows) {
        const int rows = std::min(slab_rows, layout_.height - top);
        const auto height = static_cast<float>(layout_.height);
        Progress slab = progress.part(static_cast<float>(top) / height, static_cast<float>(top + rows) / height);
        for_each(*stream_, Size{layout_.strip, rows}, Randomise{layout_, words_.data(), top, probability, seed}, slab);
    }
}

void CellGrid::fill(Box box, double density, std::uint64_t seed) {
    require_inside(box);
    set_cells(*stream_, view(), words_.data(), box, AtRandom{static_cast<float>(density), seed});
}

bool CellGrid::draw(const Stroke& stroke) {
    const Box box = stroke.box().within(whole());
    set_cells(*stream_, view(), words_.data(), box, UnderBrush{stroke});
    return !box.is_empty();
}

void CellGrid::add(const CellGrid& from, const Placement& placement) {
    set_cells(*stream_, view(), words_.data(), placement.target().within(whole()),
              FromPlanes{from.view(), placement, bits_of_state(states() - 1)});
}

void CellGrid::put(int2 corner, const Cells& cells) {
    require_inside({corner, cells.size});
    if (std::any_of(cells.states.begin(), cells.states.end(), [&](int state) { return state >= states(); }))
        throw UsageError("a cell has a state that the grid lacks");
    if (cells.states.empty()) return;
    const Array<std::uint8_t> states(*stream_, cells.states);
    set_cells(*stream_, view(), words_.data(), {corner, cells.size},
              FromBytes{states.data(), corner, cells.size.width});
    stream_->synchronize();
}

Cells CellGrid::get(Box box) const {
    require_inside(box);
    Cells cells(box.size);
    if (cells.states.empty()) return cells;
    Array<std::uint8_t> states(*stream_, box.size.area());
    for_each(*stream_, box.size, GetCells{view(), box.corner, box.size.width, states.data()});
    cells.states = states.download(*stream_);
    return cells;
}

void CellGrid::put(std::span<const Run> runs, Progress& progress) {
    for (const Run& run : runs) {
        require_inside({run.start, {run.length, 1}});
        if (run.state < 0 || run.state >= states()) throw UsageError("a run has a state that the grid lacks");
    }
    if (runs.empty()) return;
    Progress uploading = progress.part(0, 0);
    const Array<Run> on_device = upload_array(*stream_, runs, uploading);
    for (std::size_t first = 0; first < runs.size(); first += slab_rows) {
        progress.report(first, runs.size());
        for_each(*stream_, std::min<std::size_t>(slab_rows, runs.size() - first),
                 AddRuns{layout_, words_.data(), on_device.data() + first});
    }
    stream_->synchronize();
}

void CellGrid::get(const std::function<void(const Run&)>& take, Progress& progress) const {
    const int planes = view().planes;
    std::vector<Word> words;
    for (int top = 0; top < layout_.height; top += slab_rows) {
        const Layout slab(layout_.width, std::min(slab_rows, layout_.height - top), layout_.margin);
        words.resize(slab.plane_words() * planes);
        for (int plane = 0; plane < planes; ++plane) {
            stream_->copy(&words[plane * slab.plane_words()],
                          words_.data() + plane * layout_.plane_words() + layout_.index(-layout_.margin, top),
                          slab.plane_words() * sizeof(Word));
        }
        stream_->synchronize();
        for (int y = 0; y < slab.height; ++y) {
            progress.report(top + y, layout_.height);
            find_runs({slab, planes, words.data()}, y, top, take);
        }
    }
}

void CellGrid::require_inside(Box box) const {
    const auto [corner, size] = box;
    if (std::min({corner.x, corner.y, size.width, size.height}) < 0 || size.width > layout_.width - corner.x ||
        size.height > layout_.height - corner.y) {
        throw UsageError("the box lies outside the grid");
    }
}

}  // namespace warpglass::life
