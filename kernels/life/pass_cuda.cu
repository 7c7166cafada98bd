// The kernels that need no compiling at run time: Conway's rule, any other counts, and any table of blocks.

#include "kernels/life/bands.cuh"
#include "kernels/life/pass.hpp"
#include "kernels/resident_blocks_cuda.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::life {
namespace {

// Two gates sum a column, four more sum a pair of columns for both cells of the pair, and four finish each cell.
// A SAT solver found the last eight, so their signals are not the digits of a sum.
struct ConwayCircuit {
    static constexpr int gates = 8;
    static constexpr bool reads_cells = false;

    __device__ static void next(const Pass&, const Columns& columns, Row& result) {
        constexpr int exactly_one = 0x16;
#pragma unroll
        for (int pair = 0; pair < lane_words; pair += 2) {
            const Sum left = columns.sums[pair + 1];
            const Sum right = columns.sums[pair + 2];
            const Word both_high = left.twos & right.twos;
            const Word odd_or_six = gate<0xbc>(left.ones, right.ones, both_high);
            const Word carry_or_high = gate<0xea>(left.ones, right.ones, both_high);
            const Word two_or_three = gate<exactly_one>(left.twos, right.twos, carry_or_high);
#pragma unroll
            for (int side = 0; side < 2; ++side) {
                const Sum outer = columns.sums[pair + 3 * side];
                const Word cell = columns.cells[1][pair + side + 1];
                const Word low = gate<exactly_one>(outer.ones, cell, odd_or_six);
                result[pair + side] =
                    gate<0xc2>(two_or_three, gate<0x86>(outer.twos, cell, low), gate<0x92>(cell, carry_or_high, low));
            }
        }
    }
};

struct TableCircuit {
    static constexpr int gates = 17;
    static constexpr bool reads_cells = false;

    __device__ static void next(const Pass& pass, const Columns& columns, Row& result) {
#pragma unroll
        for (int i = 0; i < lane_words; ++i) {
            result[i] =
                pass.table.next(columns.cells[1][i + 1], columns.sums[i], columns.sums[i + 1], columns.sums[i + 2]);
        }
    }
};

template <class Circuit, int Planes, int Depth, bool Clipped>
__global__ void __launch_bounds__(block_threads, 2)
    run_bands(const WARPGLASS_GRID_CONSTANT Pass pass, const Bands bands) {
    stream_bands<Circuit, Planes, Depth, Clipped>(pass, bands);
}

template <class Circuit, int Planes, int Depth, bool Clipped = true>
int launch(const Stream& stream, const Pass& pass) {
    const auto kernel = run_bands<Circuit, Planes, Depth, Clipped>;
    const Bands bands(pass.layout, Depth, resident_blocks(stream, kernel, block_threads));
    kernel<<<bands.blocks(), block_threads, 0, stream.handle()>>>(pass, bands);
    check_launch("life pass");
    return Depth;
}

struct LookUpBlocks {
    Pass pass;

    WARPGLASS_HD void operator()(int column, int y) const {
        Word cells[9];
        for (int i = 0; i < 9; ++i) {
            const Word* row = pass.row(y + i / 3 - 1);
            cells[i] = row != nullptr ? row[column + i % 3 - 1] : 0;
        }
        pass.to[pass.layout.index(column, y)] =
            look_up_block(pass.block_entries, cells[0], cells[1], cells[2], cells[3], cells[4], cells[5], cells[6],
                          cells[7], cells[8]);
    }
};

}  // namespace

int run_pass_cuda(const Stream& stream, const Pass& pass, int wanted) {
    if (pass.block_entries != nullptr) {
        for_each(stream, Size{pass.layout.strip, pass.layout.height}, LookUpBlocks{pass});
        return 1;
    }
    if (pass.is_conway && wanted >= group_words) {
        return pass.topology == Topology::torus ? launch<ConwayCircuit, 1, group_words, false>(stream, pass)
                                                : launch<ConwayCircuit, 1, group_words>(stream, pass);
    }
    // With twice the gates, half the depth hides the memory traffic.
    constexpr int depth = group_words / 2;
    if (wanted >= depth) {
        if (pass.ageing.planes == 0) return launch<TableCircuit, 1, depth>(stream, pass);
        if (pass.ageing.planes == 1) return launch<TableCircuit, 2, depth>(stream, pass);
        if (pass.ageing.planes == 2) return launch<TableCircuit, 3, depth>(stream, pass);
    }
    return launch<TableCircuit, 1, 1>(stream, pass);
}

}  // namespace warpglass::life
