#pragma once

#include "kernels/life/transition.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass::life {

// One trip over a universe. `from` holds the live cells and then their age planes, with the margins filled.
// `to` gets the same planes, with rubbish wherever there is no cell.
struct Pass {
    Layout layout;
    Topology topology;
    bool is_conway;
    RuleTable table;
    Ageing ageing;
    const Word* from;
    Word* to;
};

// These make from 1 to `wanted` generations, and return how many. A pass of one generation applies only the birth and
// survival counts, and leaves the ageing to its caller.
int run_pass_cuda(const Stream& stream, const Pass& pass, int wanted);
int run_pass_cpu(const Pass& pass, int wanted);

}  // namespace warpglass::life
