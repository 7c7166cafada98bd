#include <cmath>
#include <initializer_list>

#include "kernels/ripples/pass.hpp"

namespace warpglass::ripples {
namespace {

// A damped pool fades towards denormal numbers, on which processors are many times slower.
WARPGLASS_HD float flush_tiny(float height) {
    return std::abs(height) < 1e-30F ? 0 : height;
}

WARPGLASS_VECTORISED void step_row(Layout layout, Stencil stencil, const float* now, float* before, int y) {
    const float* above = now + layout.index(0, layout.mirrored(y - 1));
    const float* middle = now + layout.index(0, y);
    const float* below = now + layout.index(0, layout.mirrored(y + 1));
    float* row = before + layout.index(0, y);
    const int last = layout.side - 1;
#pragma omp simd
    for (int x = 1; x < last; ++x) {
        row[x] = flush_tiny(stencil.next(middle[x], middle[x - 1], middle[x + 1], above[x], below[x], row[x]));
    }
    for (const int x : {0, last}) {
        row[x] = flush_tiny(stencil.next(middle[x], middle[layout.mirrored(x - 1)], middle[layout.mirrored(x + 1)],
                                         above[x], below[x], row[x]));
    }
}

}  // namespace

void step_cpu(const Layout& layout, const Stencil& stencil, const float* now, float* before) {
#pragma omp parallel for if (layout.side > 256)
    for (int y = 0; y < layout.side; ++y) step_row(layout, stencil, now, before, y);
}

}  // namespace warpglass::ripples
