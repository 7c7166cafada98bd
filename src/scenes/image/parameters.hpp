#pragma once

#include <vector>

#include "core/interval.hpp"
#include "state/settings.hpp"

namespace warpglass::image {

namespace keys {
inline constexpr Key<int> width{"width"};
inline constexpr Key<double> noise{"noise"};
}  // namespace keys

inline constexpr Interval landscape_range{0, 255};

std::vector<Parameter> parameters();

}  // namespace warpglass::image
