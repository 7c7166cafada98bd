#pragma once

#include <vector>

#include "kernels/fluid/presets.hpp"
#include "kernels/fluid/tracer.hpp"
#include "state/parameter.hpp"

namespace warpglass::fluid {

namespace keys {
inline constexpr Key<Preset> preset{"preset"};
inline constexpr Key<int> particles{"particles"};
inline constexpr Key<Style> view{"view"};
inline constexpr Key<int> iterations{"iterations"};
inline constexpr Key<float> gravity{"gravity"};
inline constexpr Key<float> tilt{"tilt"};
inline constexpr Key<float> viscosity{"viscosity"};
inline constexpr Key<float> vorticity{"vorticity"};
inline constexpr Key<float> cohesion{"cohesion"};
inline constexpr Key<float> detail{"detail"};
inline constexpr Key<int> samples{"samples"};
}  // namespace keys

std::vector<Parameter> parameters();

}  // namespace warpglass::fluid
