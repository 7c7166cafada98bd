#pragma once

#include <vector>

#include "state/parameter.hpp"

namespace warpglass::life {

namespace keys {
inline constexpr Key<std::string> pattern{"pattern"};
inline constexpr Key<std::string> rule{"rule"};
inline constexpr Key<int> width{"width"};
inline constexpr Key<int> height{"height"};
inline constexpr Key<std::string> topology{"topology"};
inline constexpr Key<double> density{"density"};
inline constexpr Key<int> speed{"speed"};
inline constexpr Key<double> zoom{"zoom"};
inline constexpr Key<int> brush{"brush"};
inline constexpr Key<bool> trails{"trails"};
}  // namespace keys

std::vector<Parameter> parameters();

}  // namespace warpglass::life
