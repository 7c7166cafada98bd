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
}  // namespace keys

std::vector<Parameter> parameters();

}  // namespace warpglass::nbody
