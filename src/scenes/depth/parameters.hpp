#pragma once

#include <vector>

#include "state/parameter.hpp"

namespace warpglass::depth {

enum class MainView { effect, cloud };

namespace keys {
inline constexpr Key<MainView> view{"view"};
inline constexpr Key<float> occlusion{"occlusion"};
inline constexpr Key<double> aperture{"aperture"};
inline constexpr Key<int> samples{"samples"};
inline constexpr Key<double> scale{"scale"};
inline constexpr Key<int> columns{"columns"};
}  // namespace keys

std::vector<Parameter> parameters();

}  // namespace warpglass::depth
