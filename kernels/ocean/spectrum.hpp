// How a wind's energy is shared among waves. Lengths are in metres, times in seconds and angles in radians.
#pragma once

#include <cmath>

#include "warpglass/compute/types.hpp"

namespace warpglass::ocean {

constexpr float gravity = 9.81F;
constexpr float two_pi = 6.28318531F;

enum class SpectrumKind { jonswap, pierson_moskowitz, phillips };

struct SeaState {
    SpectrumKind kind = SpectrumKind::jonswap;
    float wind_speed = 10;
    float wind_direction = 0;  // where it blows to, from +x towards +z
    float fetch = 100e3F;
    float depth = 500;
    float spreading = 0.45F;  // the standard deviation of the directions at the peak
    float smoothing = 0;      // waves shorter than this are damped
    float choppiness = 1;

    bool operator==(const SeaState&) const = default;
};

// tanh(k depth), which is 1 in deep water.
WARPGLASS_HD float depth_factor(float wavenumber, float depth) {
    return wavenumber * depth > 10 ? 1 : tanhf(wavenumber * depth);
}

WARPGLASS_HD float angular_frequency(float wavenumber, float depth) {
    return sqrtf(gravity * wavenumber * depth_factor(wavenumber, depth));
}

// All three spectra are alpha g^2 / w^5 exp(-1.25 (peak / w)^4) gamma^r, and differ in the constants.
class Spectrum {
public:
    explicit Spectrum(const SeaState& sea);

    // In deep water.
    float peak_wavelength() const { return two_pi * gravity / (peak_ * peak_); }
    // Four standard deviations of the height, by integration.
    float significant_height() const;

    // The variance of the height per unit of wavenumber, over all directions.
    WARPGLASS_HD float density(float wavenumber) const {
        const float frequency = angular_frequency(wavenumber, sea_.depth);
        const float ratio = frequency / peak_;
        const float off_peak = (ratio - 1) / (ratio < 1 ? 0.07F : 0.09F);
        const float shape = expf(-1.25F / powf(ratio, 4)) * powf(gamma_, expf(-off_peak * off_peak / 2));
        const float smoothed = wavenumber * sea_.smoothing / two_pi;
        // In wavenumber, the tail is alpha / (2 k^3) at any depth: that is the TMA correction for shallow water.
        return alpha_ / (2 * powf(wavenumber, 3)) * shape * expf(-smoothed * smoothed);
    }

    // The same per unit area of the plane of wave vectors, spread as cos^2s of half the angle to the wind.
    WARPGLASS_HD float density(float kx, float kz) const {
        const float wavenumber = sqrtf(kx * kx + kz * kz);
        const float ratio = angular_frequency(wavenumber, sea_.depth) / peak_;
        // Waves far from the peak follow the wind less closely.
        const float loosening = sea_.kind == SpectrumKind::phillips ? 1 : fminf(ratio * ratio, 1 / ratio);
        const float s = fmaxf(focus_ * loosening, fminf(focus_, 2));
        const float along = fmaxf(0.5F + 0.5F * (kx * wind_.x + kz * wind_.y) / wavenumber, 0);
        // Gamma(s + 1) / (2 sqrt(pi) Gamma(s + 1/2)), to 0.2%.
        const float normaliser = sqrtf((s + 0.25F + 1 / (32 * s + 16)) / (2 * two_pi));
        return density(wavenumber) * normaliser * powf(along, s) / wavenumber;
    }

private:
    SeaState sea_;
    float2 wind_;
    float focus_;
    float alpha_ = 0.0081F;
    float gamma_ = 1;
    float peak_ = 0;
};

}  // namespace warpglass::ocean
