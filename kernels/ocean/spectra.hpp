// From the waves' amplitudes to the fields, as both back ends compute it.
#pragma once

#include <algorithm>

#include "kernels/ocean/waves.hpp"

namespace warpglass::ocean {

WARPGLASS_HD float2 times(float2 a, float2 b) {
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

// The angle is in 2^-32 of a turn.
WARPGLASS_HD float2 phasor(std::uint32_t angle) {
    const float radians = static_cast<float>(static_cast<std::int32_t>(angle)) * (two_pi * 0x1p-32F);
#ifdef __CUDA_ARCH__
    return {__cosf(radians), __sinf(radians)};
#else
    return {cosf(radians), sinf(radians)};
#endif
}

// A texel of the stack, as a wave vector.
struct Mode {
    int cascade;
    int along_x, along_z;  // waves per patch
    bool in_band;

    WARPGLASS_HD Mode(const Cascades& cascades, int x, int y) : cascade(y / cascades.side) {
        const int half = cascades.side / 2;
        along_x = (x ^ half) - half;
        along_z = ((y & (cascades.side - 1)) ^ half) - half;
        const auto squared = static_cast<float>(along_x * along_x + along_z * along_z);
        const float start = cascades.band_start(cascade);
        const float end = cascades.band_end(cascade);
        in_band = squared >= start * start && squared < end * end;
    }
};

// The spectra of all fields at one step.
struct Spectra {
    // One texel of each transform: the height and the shear, d shift.x / dz; the shift; the slope; and the stretch,
    // d shift.x / dx and d shift.z / dz.
    struct alignas(16) Texel {
        float2 values[Fields::transforms];
    };

    Cascades cascades;
    const float4* amplitudes;
    float depth;
    float choppiness;
    std::uint32_t clock;

    // The phase is a product of integers that wraps at a whole turn, so it is as exact after a year as at the start.
    WARPGLASS_HD float2 height_now(float4 pair, float wavenumber) const {
        constexpr float scale = 0x1p32F / (two_pi * Waves::steps_per_second);
        const auto turn_per_step = static_cast<std::uint64_t>(angular_frequency(wavenumber, depth) * scale);
        const float2 turn = phasor(static_cast<std::uint32_t>(turn_per_step) * clock);
        const float2 along = times({pair.x, pair.y}, {turn.x, -turn.y});
        const float2 against = times({pair.z, pair.w}, turn);
        return {along.x + against.x, along.y + against.y};
    }

    WARPGLASS_HD Texel at(int x, int y) const {
        const Mode mode(cascades, x, y);
        if (!mode.in_band) return {};
        const float spacing = two_pi / cascades.length(mode.cascade);
        const float wavenumber =
            spacing * sqrtf(static_cast<float>(mode.along_x * mode.along_x + mode.along_z * mode.along_z));
        const float2 k{spacing * mode.along_x, spacing * mode.along_z};
        const float2 lean{choppiness / wavenumber * k.x, choppiness / wavenumber * k.y};
        const float2 height = height_now(amplitudes[y * cascades.side + x], wavenumber);
        // The shift is i lean times the height, a derivative is a factor of i k, and two fields travel as f + i g.
        return {{times(height, {1, -lean.x * k.y}), times(height, {-lean.y, lean.x}), times(height, {-k.y, k.x}),
                 times(height, {-lean.x * k.x, -lean.y * k.y})}};
    }
};

// Makes the fields from the transforms.
struct FieldWriter {
    Fields fields;
    bool gathers_foam;
    float foam_decay;

    WARPGLASS_HD void write(int texel, const Spectra::Texel& transformed, float foam) const {
        constexpr float min_width = 0.3F;
        const auto& [height_and_shear, shift, slope, stretch] = transformed.values;
        fields.height[texel] = height_and_shear.x;
        fields.shift[texel] = shift;
        // Squeezed water is steeper, which is what sharpens the crests.
        fields.slope[texel] = {slope.x / fmaxf(1 + stretch.x, min_width), slope.y / fmaxf(1 + stretch.y, min_width)};
        // The Jacobian of the shift is the area that a unit of resting water now covers.
        const float area = (1 + stretch.x) * (1 + stretch.y) - height_and_shear.y * height_and_shear.y;
        if (gathers_foam) fields.foam[texel] = std::max(foam * foam_decay, 1 - area);
    }
};

// `columns` is room for a stack of texels.
void transform_on_cuda(const Stream& stream, const Spectra& spectra, Spectra::Texel* columns,
                       const FieldWriter& writer);

}  // namespace warpglass::ocean
