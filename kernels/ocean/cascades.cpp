#include "kernels/ocean/cascades.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "core/input_error.hpp"

namespace warpglass::ocean {

Cascades Cascades::checked(int side, int count) {
    if (side < min_side || side > max_side || !std::has_single_bit(static_cast<unsigned>(side))) {
        throw InputError(
            fmt::format("an ocean's side is a power of two from {} to {}, not {}", min_side, max_side, side));
    }
    if (count < 1 || count > max_count) {
        throw InputError(fmt::format("an ocean has 1 to {} cascades, not {}", max_count, count));
    }
    return {side, count};
}

// The size changes only by doubling, so that a small change of wind leaves every wave where it is.
Cascades Cascades::fitted_to(float peak_wavelength) const {
    Cascades fitted{side, count, 48 * std::sqrt(static_cast<float>(side))};
    const auto shortest_wave = [&] { return fitted.length(count - 1) / band_end(count - 1); };
    while (fitted.largest < 5 * peak_wavelength) fitted.largest *= 2;
    while (shortest_wave() > peak_wavelength / 8 && fitted.largest > 10 * peak_wavelength) fitted.largest /= 2;
    return fitted;
}

}  // namespace warpglass::ocean
