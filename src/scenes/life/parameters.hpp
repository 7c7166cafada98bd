#pragma once

#include <vector>

#include "scenes/life/world.hpp"
#include "state/settings.hpp"

namespace warpglass::life {

namespace keys {
inline constexpr Key<std::string> preset{"preset"};
inline constexpr Key<std::string> pattern{"pattern"};
inline constexpr Key<std::string> rule{"rule"};
inline constexpr Key<int> width{"width"};
inline constexpr Key<int> height{"height"};
inline constexpr Key<std::string> topology{"topology"};
inline constexpr Key<int> grows_to{"grows_to"};
inline constexpr Key<double> density{"density"};
inline constexpr Key<int> speed{"speed"};
inline constexpr Key<int> rate{"rate"};
inline constexpr Key<double> zoom{"zoom"};
inline constexpr Key<int> brush{"brush"};
inline constexpr Key<bool> trails{"trails"};
}  // namespace keys

std::vector<Parameter> parameters();

UniverseShape shape_of(const Settings& settings);
// The rule comes first.
std::vector<std::string> assignments_of(const UniverseShape& shape);

}  // namespace warpglass::life
