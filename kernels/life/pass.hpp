#pragma once

#include "kernels/life/rule.hpp"
#include "kernels/life/transition.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass::life {

// These make from 1 to `wanted` generations, and return how many. A pass of one generation leaves the ageing to its
// caller.
int run_pass_cuda(const Stream& stream, const Pass& pass, int wanted);
int run_pass_cpu(const Pass& pass, int wanted);

// One generation, on either back end. The layout's margin must cover the range.
void run_larger_than_life(const Stream& stream, const Pass& pass, const LargerThanLife& rule);

}  // namespace warpglass::life
