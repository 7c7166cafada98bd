// Several generations in one pass over memory.
//
// Layout (layout.hpp): 32 strips of a row share each word, so no step shifts bits. A lane owns eight neighbouring
// words and walks down a band of rows. Each generation is a pipeline stage that keeps two rows in registers and hands
// its result to the next stage; only the last one stores. Neighbouring lanes trade column sums by shuffles. Errors
// creep in from a warp's two ends by one word a generation, so its first and last lanes store nothing.
//
// Limit: the rate of three-input logic instructions (LOP3), of which Conway's rule takes eight for 32 cells.
// NVRTC compiles this file too, with a circuit made for the rule.
#pragma once

#include "kernels/life/band_plan.hpp"
#include "kernels/life/transition.hpp"

namespace warpglass::life {

using Row = Word[lane_words];

// What a circuit reads: the lane's own columns, and one from each neighbour.
struct Columns {
    Sum sums[lane_words + 2];
    Word cells[3][lane_words + 2];  // The neighbours' are there only for a circuit that `reads_cells`.
};

// Any function of three bits. Bit 4a + 2b + c of `Table` is its value.
template <int Table>
__device__ Word gate(Word a, Word b, Word c) {
    Word result;
    asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "n"(Table));
    return result;
}

__device__ inline Word from_left(Word own) {
    return __shfl_up_sync(all_bits, own, 1);
}

__device__ inline Word from_right(Word own) {
    return __shfl_down_sync(all_bits, own, 1);
}

// A lane's share of one row: the live cells, then the planes of their ages.
template <int Planes>
struct Slice {
    Word words[Planes * lane_words];

    __device__ Row& plane(int index) { return *reinterpret_cast<Row*>(words + index * lane_words); }

    __device__ void load(const Word* from, std::size_t plane_words) {
#pragma unroll
        for (int i = 0; i < Planes * lane_words; i += 4) {
            const uint4 four =
                __ldg(reinterpret_cast<const uint4*>(from + i / lane_words * plane_words + i % lane_words));
            words[i] = four.x, words[i + 1] = four.y, words[i + 2] = four.z, words[i + 3] = four.w;
        }
    }

    __device__ static void prefetch(const Word* from, std::size_t plane_words) {
#pragma unroll
        for (int i = 0; i < Planes; ++i) asm volatile("prefetch.global.L2 [%0];" : : "l"(from + i * plane_words));
    }

    __device__ void store(Word* to, std::size_t plane_words) const {
#pragma unroll
        for (int i = 0; i < Planes * lane_words; i += 4) {
            *reinterpret_cast<uint4*>(to + i / lane_words * plane_words + i % lane_words) = {
                words[i], words[i + 1], words[i + 2], words[i + 3]};
        }
    }
};

// One generation of the pipeline.
template <class Circuit, int Planes>
struct Stage {
    Slice<Planes> above{}, middle{};

    // Takes a row, and returns the next generation of the row before it.
    __device__ Slice<Planes> push(const Pass& pass, const Slice<Planes>& below) {
        Columns columns;
#pragma unroll
        for (int i = 0; i < lane_words; ++i) {
            columns.sums[i + 1] = add(above.words[i], middle.words[i], below.words[i]);
            columns.cells[0][i + 1] = above.words[i];
            columns.cells[1][i + 1] = middle.words[i];
            columns.cells[2][i + 1] = below.words[i];
        }
        const Sum first = columns.sums[1];
        const Sum last = columns.sums[lane_words];
        columns.sums[0] = {from_left(last.ones), from_left(last.twos)};
        columns.sums[lane_words + 1] = {from_right(first.ones), from_right(first.twos)};
        if constexpr (Circuit::reads_cells) {
#pragma unroll
            for (Word* row : columns.cells) {
                row[0] = from_left(row[lane_words]);
                row[lane_words + 1] = from_right(row[1]);
            }
        }

        Slice<Planes> next;
        Circuit::next(pass, columns, next.plane(0));
        if constexpr (Planes > 1) {
            const int last_age = Planes == 2 ? 1 : pass.ageing.last_age;
#pragma unroll
            for (int i = 0; i < lane_words; ++i) {
                next.words[i] = age_cells(Planes - 1, last_age, middle.words[i], next.words[i],
                                          middle.words + lane_words + i, next.words + lane_words + i, lane_words);
            }
        }
        above = middle;
        middle = below;
        return next;
    }
};

// `Clipped` kills what lies outside a bounded plane before every generation, at one more gate for 32 cells.
template <class Circuit, int Planes, int Depth, bool Clipped>
__device__ __forceinline__ void stream_bands(const Pass& pass, const Bands& bands) {
    const Layout& layout = pass.layout;
    const int lane = threadIdx.x % warp_lanes;
    const int wanted_slot = (blockIdx.x * block_warps + threadIdx.x / warp_lanes) * storing_lanes + lane - 1;
    const int slot = min(max(wanted_slot, 0), bands.count * bands.lanes - 1);
    const int top = slot / bands.lanes * bands.rows;
    const int column = slot % bands.lanes * lane_words - group_words;
    const bool stores = lane >= 1 && lane <= storing_lanes && column >= 0 && column < layout.strip;
    const unsigned rows_to_store = stores ? min(bands.rows, layout.height - top) : 0;

    const bool torus = pass.topology == Topology::torus;
    Row inside;
#pragma unroll
    for (int i = 0; i < lane_words; ++i) inside[i] = torus ? all_bits : layout.inside(column + i);

    Slice<Planes> fetched;
    int fetch_y = layout.wrapped_row(top - Depth);
    const auto fetch = [&] {
        const Word* from = pass.from + layout.index(column, fetch_y);
        fetched.load(from, layout.plane_words());
        // A deep pipeline is short of registers, so the compiler puts that load off until just before its use.
        if (Depth > 1 && fetch_y + 2 < layout.height) fetched.prefetch(from + 2 * layout.pitch(), layout.plane_words());
        fetch_y = fetch_y + 1 == layout.height ? 0 : fetch_y + 1;
    };
    fetch();

    // A stage's rows change roles with period three. Unrolling by three spares the moves between registers, which pays
    // while the loop still fits in the instruction cache.
    constexpr int unrolled_rows = Circuit::gates * Depth <= 64 ? 3 : 1;
    Stage<Circuit, Planes> stages[Depth];
#pragma unroll 1
    for (int first = -2 * Depth; first < bands.rows; first += unrolled_rows) {
#pragma unroll
        for (int row = first; row < first + unrolled_rows; ++row) {
            Slice<Planes> slice = fetched;
            fetch();
#pragma unroll
            for (int stage = 0; stage < Depth; ++stage) {
                if constexpr (Clipped) {
                    const unsigned y = top + row + Depth - stage;
                    const Word row_inside = torus || y < static_cast<unsigned>(layout.height) ? all_bits : 0;
#pragma unroll
                    for (int i = 0; i < lane_words; ++i)
                        slice.words[i] = gate<0x80>(slice.words[i], inside[i], row_inside);
                }
                slice = stages[stage].push(pass, slice);
            }
            if (static_cast<unsigned>(row) < rows_to_store) {
                slice.store(pass.to + layout.index(column, top + row), layout.plane_words());
            }
        }
    }
}

}  // namespace warpglass::life
