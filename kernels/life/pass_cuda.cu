// Several generations in one pass over memory.
//
// Layout (layout.hpp): 32 strips of a row share each word, so no step shifts bits. A lane owns eight neighbouring
// words and walks down a band of rows. Each generation is a pipeline stage that keeps two rows in registers and hands
// its result to the next stage; only the last one stores. Neighbouring lanes trade column sums by shuffles. Errors
// creep in from a warp's two ends by one word a generation, so its first and last lanes store nothing.
//
// Limit: the rate of three-input logic instructions (LOP3), of which Conway's rule takes eight for 32 cells.

#include <algorithm>

#include "kernels/life/pass.hpp"
#include "kernels/resident_blocks.hpp"

namespace warpglass::life {
namespace {

constexpr int lane_words = margin;
constexpr int warp_lanes = 32;
constexpr int storing_lanes = warp_lanes - 2;
constexpr int block_warps = 4;
constexpr int block_threads = block_warps * warp_lanes;

using Row = Word[lane_words];
using Columns = Sum[lane_words + 2];  // The lane's own columns, and one from each neighbour.

// Any function of three bits. Bit 4a + 2b + c of `Table` is its value.
template <int Table>
__device__ Word gate(Word a, Word b, Word c) {
    Word result;
    asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "n"(Table));
    return result;
}

// Two gates sum a column, four more sum a pair of columns for both cells of the pair, and four finish each cell.
// A SAT solver found the last eight, so their signals are not the digits of a sum.
struct ConwayCircuit {
    static constexpr int gates = 8;

    __device__ static void next(const Pass&, const Row& alive, const Columns& columns, Row& result) {
        constexpr int exactly_one = 0x16;
#pragma unroll
        for (int pair = 0; pair < lane_words; pair += 2) {
            const Sum left = columns[pair + 1];
            const Sum right = columns[pair + 2];
            const Word both_high = left.twos & right.twos;
            const Word odd_or_six = gate<0xbc>(left.ones, right.ones, both_high);
            const Word carry_or_high = gate<0xea>(left.ones, right.ones, both_high);
            const Word two_or_three = gate<exactly_one>(left.twos, right.twos, carry_or_high);
#pragma unroll
            for (int side = 0; side < 2; ++side) {
                const Sum outer = columns[pair + 3 * side];
                const Word cell = alive[pair + side];
                const Word low = gate<exactly_one>(outer.ones, cell, odd_or_six);
                result[pair + side] =
                    gate<0xc2>(two_or_three, gate<0x86>(outer.twos, cell, low), gate<0x92>(cell, carry_or_high, low));
            }
        }
    }
};

struct TableCircuit {
    static constexpr int gates = 17;

    __device__ static void next(const Pass& pass, const Row& alive, const Columns& columns, Row& result) {
#pragma unroll
        for (int i = 0; i < lane_words; ++i) {
            result[i] = pass.table.next(alive[i], columns[i], columns[i + 1], columns[i + 2]);
        }
    }
};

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
        for (int i = 0; i < lane_words; ++i) columns[i + 1] = add(above.words[i], middle.words[i], below.words[i]);
        const Sum first = columns[1];
        const Sum last = columns[lane_words];
        columns[0] = {__shfl_up_sync(all_bits, last.ones, 1), __shfl_up_sync(all_bits, last.twos, 1)};
        columns[lane_words + 1] = {__shfl_down_sync(all_bits, first.ones, 1),
                                   __shfl_down_sync(all_bits, first.twos, 1)};

        Slice<Planes> next;
        Circuit::next(pass, middle.plane(0), columns, next.plane(0));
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

// The bands are laid side by side, margins included, and dealt out to lanes, so that warps are full at any width.
struct Bands {
    int count, rows, lanes;
};

// `Clipped` kills what lies outside a bounded plane before every generation, at one more gate for 32 cells.
template <class Circuit, int Planes, int Depth, bool Clipped>
__global__ void __launch_bounds__(block_threads, 2) stream_bands(const __grid_constant__ Pass pass, const Bands bands) {
    const Layout& layout = pass.layout;
    const int lane = threadIdx.x % warp_lanes;
    const int wanted_slot = (blockIdx.x * block_warps + threadIdx.x / warp_lanes) * storing_lanes + lane - 1;
    const int slot = min(max(wanted_slot, 0), bands.count * bands.lanes - 1);
    const int top = slot / bands.lanes * bands.rows;
    const int column = slot % bands.lanes * lane_words - margin;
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

// Cuts the universe into as many bands as the device runs at once: each band repeats 2 Depth rows of its neighbours.
template <class Circuit, int Planes, int Depth, bool Clipped = true>
int launch(const Stream& stream, const Pass& pass) {
    const auto kernel = stream_bands<Circuit, Planes, Depth, Clipped>;
    constexpr int block_slots = block_warps * storing_lanes;
    const int lanes = pass.layout.pitch() / lane_words;
    const int max_bands = std::max(resident_blocks(stream, kernel, block_threads) * block_slots / lanes, 1);
    const int rows = std::max(divide_up(pass.layout.height, max_bands), 2 * Depth);
    const Bands bands{divide_up(pass.layout.height, rows), rows, lanes};
    kernel<<<divide_up(bands.count * lanes, block_slots), block_threads, 0, stream.handle()>>>(pass, bands);
    check_launch("life pass");
    return Depth;
}

}  // namespace

int run_pass_cuda(const Stream& stream, const Pass& pass, int wanted) {
    if (pass.is_conway && wanted >= margin) {
        return pass.topology == Topology::torus ? launch<ConwayCircuit, 1, margin, false>(stream, pass)
                                                : launch<ConwayCircuit, 1, margin>(stream, pass);
    }
    // With twice the gates, half the depth hides the memory traffic.
    constexpr int depth = margin / 2;
    if (wanted >= depth) {
        if (pass.ageing.planes == 0) return launch<TableCircuit, 1, depth>(stream, pass);
        if (pass.ageing.planes == 1) return launch<TableCircuit, 2, depth>(stream, pass);
        if (pass.ageing.planes == 2) return launch<TableCircuit, 3, depth>(stream, pass);
    }
    return launch<TableCircuit, 1, 1>(stream, pass);
}

}  // namespace warpglass::life
