#include "kernels/ocean/spectrum.hpp"

#include <algorithm>

namespace warpglass::ocean {

Spectrum::Spectrum(const SeaState& sea)
    : sea_(sea),
      wind_{std::cos(sea.wind_direction), std::sin(sea.wind_direction)},
      focus_(2 / (sea.spreading * sea.spreading) - 1) {
    const float wind_frequency = gravity / sea.wind_speed;
    switch (sea.kind) {
        case SpectrumKind::jonswap: {
            constexpr float fully_developed = 22e3F;  // a longer fetch raises the waves no further
            const float fetch = std::min(sea.fetch * wind_frequency / sea.wind_speed, fully_developed);
            alpha_ = 0.076F * std::pow(fetch, -0.22F);
            gamma_ = 3.3F;
            peak_ = 22 * wind_frequency / std::cbrt(fetch);
            break;
        }
        case SpectrumKind::pierson_moskowitz: peak_ = wind_frequency * std::pow(0.74F / 1.25F, 0.25F); break;
        case SpectrumKind::phillips: peak_ = wind_frequency * std::pow(1 / 1.25F, 0.25F); break;
    }
}

float Spectrum::significant_height() const {
    constexpr float log_step = 0.02F;
    float variance = 0;
    for (int step = -100; step < 400; ++step) {
        const float wavenumber = two_pi / peak_wavelength() * std::exp(log_step * static_cast<float>(step));
        variance += density(wavenumber) * wavenumber * log_step;
    }
    return 4 * std::sqrt(variance);
}

}  // namespace warpglass::ocean
