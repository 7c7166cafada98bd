#include "kernels/life/universe.hpp"

#include <algorithm>

#include "kernels/reporting.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::life {
namespace {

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

// Fills a row's margins, and joins its ends if the universe is a torus.
struct FillMargins {
    Layout layout;
    Word* words;
    Word joined;  // all ones on a torus, and else 0

    // `margin` cells from x on, going round the row as often as that takes.
    WARPGLASS_HD Word cells_from(const Word* row, int x) const {
        Word cells = 0;
        for (int i = 0; i < layout.margin; ++i, ++x) {
            if (x == layout.width) x = 0;
            cells |= ((row[x % layout.strip] >> (x / layout.strip)) & 1) << i;
        }
        return cells & joined;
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
            Word words[group_words];
        };
        auto* groups = reinterpret_cast<Group*>(row);
        const int count = layout.strip / group_words;
        for (int i = 0; i < layout.margin / group_words; ++i) {
            Group first = groups[i];
            Group last = groups[count - 1 - i];
            for (Word& word : first.words) word = word >> 1 | (word & joined) << (word_bits - 1);
            for (Word& word : last.words) word = word << 1 | (word & joined) >> (word_bits - 1);
            groups[count + i] = first;
            groups[-1 - i] = last;
        }
    }

    // The row's first cells go after its last: into the surplus bits, and from there on into the right margin.
    WARPGLASS_HD void join_ragged_row(Word* row, int surplus) const {
        const int strip = layout.strip;
        const int margin = layout.margin;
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

// The refusal names the memory of both copies, and comes before either is made.
CellGrid grid_with_room_for_two(const Stream& stream, Size size, const Rule& rule, Progress& progress) {
    CellGrid::require_sides(size);
    const Layout layout = layout_for(size, rule);
    require_memory(stream.device(), 2 * layout.plane_words() * (1 + Ageing(rule.states).planes) * sizeof(Word));
    return {stream, size, rule.states, layout.margin, progress};
}

}  // namespace

Layout layout_for(Size size, const Rule& rule) {
    return {size.width, size.height, divide_up(rule.range(), group_words) * group_words};
}

Universe::Universe(const Stream& stream, Size size, Topology topology, const Rule& rule, Progress& progress)
    : stream_(&stream),
      cells_(grid_with_room_for_two(stream, size, rule, progress)),
      spare_(allocate_array<Word>(stream, cells_.words().size(), progress)),
      block_entries_(stream, block_count) {
    take_rule(topology, rule);
}

void Universe::take_rule(Topology topology, const Rule& rule) {
    std::vector<Word> entries(block_count);
    for (int block = 0; block < block_count; ++block) entries[block] = rule.table[block] ? all_bits : 0;
    block_entries_.upload(*stream_, entries);
    topology_ = topology;
    rule_ = rule;
    counts_ = counts_of(rule.table);
    compiled_.reset();
    general_updates_ = 0;
}

void Universe::reshape(Size size, Topology topology, const Rule& rule, const Placement& kept) {
    const bool stays = kept.corner.x == kept.source.corner.x && kept.corner.y == kept.source.corner.y;
    if (!stays || size != this->size() || rule.states != rule_.states ||
        layout_for(size, rule) != cells_.view().layout) {
        CellGrid cells = grid_with_room_for_two(*stream_, size, rule, unwatched());
        Array<Word> spare(*stream_, cells.words().size());
        cells.add(cells_, kept);
        stream_->synchronize();
        cells_ = std::move(cells);
        spare_ = std::move(spare);
    }
    is_sealed_ = false;
    if (topology != topology_ || rule != rule_) take_rule(topology, rule);
}

void Universe::advance(int generations) {
    if (generations > 0 && !is_sealed_) seal();
    const Layout layout = cells_.view().layout;
    const Counts counts = counts_.value_or(Counts{});
    while (generations > 0) {
        const Pass pass{layout,
                        topology_,
                        counts_ == Counts{} && rule_.states == 2,
                        RuleTable(counts.birth, counts.survival),
                        counts_ ? nullptr : block_entries_.data(),
                        Ageing(rule_.states),
                        cells_.words().data(),
                        spare_.data()};
        const int made = run_pass(pass, generations);
        if (made == 1 && pass.ageing.planes > 0) for_each(*stream_, Size{layout.strip, layout.height}, AgeCells{pass});
        std::swap(cells_.words(), spare_);
        seal();
        generations -= made;
    }
}

bool Universe::gains_by_compiling() const {
    return stream_->is_cuda() && !rule_.larger &&
           (!counts_ || (rule_.states <= 5 && (counts_ != Counts{} || rule_.states > 2)));
}

bool Universe::compile_rule() {
    if (!compiled_ && gains_by_compiling()) compiled_.emplace(*stream_, rule_, topology_);
    return compiled_ && compiled_->wait();
}

int Universe::run_pass(const Pass& pass, int wanted) {
    if (rule_.larger) {
        run_larger_than_life(*stream_, pass, *rule_.larger);
        return 1;
    }
#if WARPGLASS_HAS_CUDA
    if (stream_->is_cuda()) {
        if (const int made = compiled_ ? compiled_->run_pass(pass, wanted) : 0; made > 0) return made;
        const int made = run_pass_cuda(*stream_, pass, wanted);
        // The program cannot end before the compiler has, so a short run does without.
        constexpr double long_run_updates = 1e11;
        if (wanted >= group_words) general_updates_ += static_cast<double>(size().area()) * made;
        if (general_updates_ > long_run_updates && !compiled_ && gains_by_compiling())
            compiled_.emplace(*stream_, rule_, topology_);
        return made;
    }
#endif
    return run_pass_cpu(pass, wanted);
}

void Universe::seal() {
    const auto [layout, planes, unused] = cells_.view();
    Word* words = cells_.words().data();
    const std::size_t rows = static_cast<std::size_t>(layout.height) * planes;
    const int ragged_columns = std::min(word_bits * layout.strip - layout.width, layout.strip);
    for_each(*stream_, rows * ragged_columns, ClearSurplus{layout, words, ragged_columns});
    for_each(*stream_, rows, FillMargins{layout, words, topology_ == Topology::torus ? all_bits : 0});
    is_sealed_ = true;
}

}  // namespace warpglass::life
