#pragma once

#include <vector>

#include "kernels/nbody/simulation.hpp"
#include "state/parameter.hpp"

namespace warpglass::nbody {

namespace keys {
inline constexpr Key<std::string> preset{"preset"};
inline constexpr Key<int> bodies{"bodies"};
inline constexpr Key<std::string> g{"G"};
inline constexpr Key<std::string> renderer{"renderer"};
inline constexpr Key<float> exposure{"exposure"};
inline constexpr Key<Method> solver{"solver"};
inline constexpr Key<double> theta{"theta"};
inline constexpr Key<Precision> precision{"precision"};
inline constexpr Key<double> dt{"dt"};
inline constexpr Key<double> softening{"softening"};
inline constexpr Key<int> steps_per_frame{"steps_per_frame"};
inline constexpr Key<std::string> colour_by{"colour_by"};
}  // namespace keys

std::vector<Parameter> parameters();

}  // namespace warpglass::nbody
