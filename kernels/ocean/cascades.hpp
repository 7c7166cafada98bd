// The sea is a sum of square patches that repeat, each smaller than the last and each with its own band of wavelengths.
#pragma once

#include "warpglass/compute/types.hpp"

namespace warpglass::ocean {

struct Cascades {
    static constexpr int min_side = 64;
    static constexpr int max_side = 2048;
    static constexpr int max_count = 4;
    // Far from any simple fraction, so that the patches do not repeat together.
    static constexpr float shrink = 5.31F;

    int side = 0;  // texels, a power of two
    int count = 0;
    float largest = 0;  // the first patch's length, in metres

    // Throws InputError past the limits above.
    static Cascades checked(int side, int count);
    // The same, sized to hold both a spectrum's peak and its tail.
    Cascades fitted_to(float peak_wavelength) const;

    WARPGLASS_HD float length(int cascade) const {
        float metres = largest;
        for (int i = 0; i < cascade; ++i) metres *= 1 / shrink;
        return metres;
    }

    // A band, in waves per patch. It ends at four texels a wave, which interpolate well, and the next begins there.
    WARPGLASS_HD float band_start(int cascade) const { return cascade == 0 ? 0.5F : 0.25F / shrink * side; }
    WARPGLASS_HD float band_end(int cascade) const { return (cascade + 1 == count ? 0.4F : 0.25F) * side; }

    // All cascades as one image, the first at the top.
    WARPGLASS_HD Size stack() const { return {side, side * count}; }
};

}  // namespace warpglass::ocean
