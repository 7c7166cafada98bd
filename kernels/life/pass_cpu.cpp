// The CUDA kernel's pipeline on the CPU: a thread streams a tile's rows through up to eight generations, in rows short
// enough to stay in the first-level cache. Limit: the rate of vector logic instructions.

#include <algorithm>
#include <cstring>

#include "kernels/life/pass.hpp"

namespace warpglass::life {
namespace {

constexpr int margin = group_words;
constexpr int tile_words = 256;  // without the margins
constexpr int tile_rows = 256;

// The stencil reads one word past each end. The padding keeps rows aligned for the widest vectors.
struct alignas(64) Row {
    static constexpr int padding = 16;

    Word padded[tile_words + 2 * margin + 2 * padding];

    Word* words() { return padded + padding; }
};

struct ConwayCircuit {
    // The 3x3 block must total three, or four with a live centre.
    WARPGLASS_HD static Word next(Word alive, Sum left, Sum centre, Sum right) {
        const Sum low = add(left.ones, centre.ones, right.ones);
        const Sum high = add(left.twos, centre.twos, right.twos);
        const Word odd_pairs = low.twos ^ high.ones;
        return choose(low.ones, odd_pairs & ~high.twos, alive & ~odd_pairs & (low.twos ^ high.twos));
    }
};

template <class Circuit>
WARPGLASS_HD void next_row(Circuit circuit, int count, const Word* above, const Word* middle, const Word* below,
                           const Word* inside, Word* next) {
#pragma omp simd
    for (int i = 0; i < count; ++i) {
        next[i] = inside[i] & circuit.next(middle[i], add(above[i - 1], middle[i - 1], below[i - 1]),
                                           add(above[i], middle[i], below[i]),
                                           add(above[i + 1], middle[i + 1], below[i + 1]));
    }
}

WARPGLASS_VECTORISED void next_row_by_blocks(const Word* entries, int count, const Word* above, const Word* middle,
                                             const Word* below, const Word* inside, Word* next) {
#pragma omp simd
    for (int i = 0; i < count; ++i) {
        next[i] = inside[i] & look_up_block(entries, above[i - 1], above[i], above[i + 1], middle[i - 1], middle[i],
                                            middle[i + 1], below[i - 1], below[i], below[i + 1]);
    }
}

WARPGLASS_VECTORISED void stream_tile(const Pass& pass, int depth, int left, int top) {
    const Layout& layout = pass.layout;
    const int stored = std::min(tile_words, layout.strip - left);
    const int count = stored + 2 * margin;
    const int rows = std::min(tile_rows, layout.height - top);
    const bool torus = pass.topology == Topology::torus;

    Row inside{};
    Row outside{};
    for (int i = 0; i < count; ++i) inside.words()[i] = torus ? all_bits : layout.inside(left - margin + i);
    const auto mask_of_row = [&](int y) { return (torus || (y >= 0 && y < layout.height) ? inside : outside).words(); };

    // The last three rows of each generation.
    Row recent[margin + 1][3]{};
    for (int fed = 0; fed < rows + 2 * depth; ++fed) {
        const int y = top - depth + fed;
        const int newest = fed % 3;
        const Word* source = pass.from + layout.index(left - margin, layout.wrapped_row(y));
        const Word* mask = mask_of_row(y);
        Word* first = recent[0][newest].words();
#pragma omp simd
        for (int i = 0; i < count; ++i) first[i] = source[i] & mask[i];

        for (int stage = 0; stage < std::min(depth, fed / 2); ++stage) {
            const Word* above = recent[stage][(fed + 1) % 3].words();
            const Word* middle = recent[stage][(fed + 2) % 3].words();
            const Word* below = recent[stage][newest].words();
            Word* next = recent[stage + 1][newest].words();
            if (pass.is_conway) {
                next_row(ConwayCircuit{}, count, above, middle, below, mask_of_row(y - stage - 1), next);
            } else if (pass.block_entries != nullptr) {
                next_row_by_blocks(pass.block_entries, count, above, middle, below, mask_of_row(y - stage - 1), next);
            } else {
                next_row(pass.table, count, above, middle, below, mask_of_row(y - stage - 1), next);
            }
        }
        if (fed >= 2 * depth) {
            std::memcpy(pass.to + layout.index(left, y - depth), recent[depth][newest].words() + margin,
                        stored * sizeof(Word));
        }
    }
}

}  // namespace

int run_pass_cpu(const Pass& pass, int wanted) {
    const int depth = pass.ageing.planes > 0 ? 1 : std::min(wanted, margin);
    const int across = divide_up(pass.layout.strip, tile_words);
    const int tiles = across * divide_up(pass.layout.height, tile_rows);
#pragma omp parallel for if (tiles > 1)
    for (int tile = 0; tile < tiles; ++tile) {
        stream_tile(pass, depth, tile % across * tile_words, tile / across * tile_rows);
    }
    return depth;
}

}  // namespace warpglass::life
