#pragma once

#include <vector>

#include "state/parameter.hpp"

namespace warpglass::ripples {

namespace keys {
inline constexpr Key<int> resolution{"resolution"};
inline constexpr Key<float> rain{"rain"};
inline constexpr Key<float> wavelength{"wavelength"};
inline constexpr Key<double> damping{"damping"};
inline constexpr Key<float> depth{"depth"};
}  // namespace keys

std::vector<Parameter> parameters();

}  // namespace warpglass::ripples
