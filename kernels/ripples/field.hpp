#pragma once

#include "warpglass/compute/types.hpp"

namespace warpglass::ripples {

// Spare cells at each end of a row, and so the most steps that one pass can make.
inline constexpr int margin = 16;

// Where the heights of a square pool lie in memory.
struct Layout {
    int side = 0;

    WARPGLASS_HD int pitch() const { return divide_up(side, 32) * 32 + 2 * margin; }
    WARPGLASS_HD std::size_t floats() const { return static_cast<std::size_t>(pitch()) * side; }

    // x may lie in a margin.
    WARPGLASS_HD std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(pitch()) * y + static_cast<std::size_t>(margin + x);
    }

    // The walls are mirrors: beyond one lies the pool's reflection. Past that reflection, any cell will do.
    WARPGLASS_HD int mirrored(int i) const {
        if (i < 0) i = -1 - i;
        if (i >= side) i = 2 * side - 1 - i;
        return i < 0 ? 0 : i;
    }
};

// The leapfrog step of the wave equation, times a decay that fades every wavelength alike:
//     next = decay (2 now + courant^2 laplacian(now)) - decay^2 before
class Stencil {
public:
    // `courant` is the wave speed in cells a step, below 1 / sqrt(2). `decay` is the amplitude left after a step.
    Stencil(float courant, float decay)
        : centre_(decay * (2 - 4 * courant * courant)), side_(decay * courant * courant), past_(-decay * decay) {}

    // Opposite neighbours are added first, so that a mirror image stays one to the last bit.
    WARPGLASS_HD float next(float now, float left, float right, float above, float below, float before) const {
        const float around = (left + right) + (above + below);
#ifdef __CUDA_ARCH__
        return fmaf(side_, around, fmaf(centre_, now, past_ * before));  // so that every kernel rounds alike
#else
        return side_ * around + (centre_ * now + past_ * before);
#endif
    }

private:
    float centre_, side_, past_;
};

// Heights to read. Coordinates may lie beyond the walls.
struct HeightField {
    Layout layout;
    const float* heights;

    WARPGLASS_HD float at(int x, int y) const { return heights[layout.index(layout.mirrored(x), layout.mirrored(y))]; }
};

}  // namespace warpglass::ripples
