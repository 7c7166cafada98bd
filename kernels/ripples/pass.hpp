#pragma once

#include "kernels/ripples/field.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass::ripples {

// Several steps in one trip over memory. The margins of `now` and `before` must hold their mirror images.
struct Pass {
    Layout layout;
    Stencil stencil;
    const float* now;
    const float* before;
    float* next_now;
    float* next_before;
};

inline constexpr int shortest_pass = 4;

// Makes from shortest_pass to `wanted` steps, and returns how many.
int run_pass_cuda(const Stream& stream, const Pass& pass, int wanted);

// One step, which overwrites `before` with the next heights.
void step_cpu(const Layout& layout, const Stencil& stencil, const float* now, float* before);

}  // namespace warpglass::ripples
