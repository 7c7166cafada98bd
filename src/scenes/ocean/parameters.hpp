#pragma once

#include <vector>

#include "kernels/ocean/spectrum.hpp"
#include "scenes/ocean/sky.hpp"
#include "state/settings.hpp"

namespace warpglass::ocean {

namespace keys {
inline constexpr Key<std::string> preset{"preset"};
inline constexpr Key<SpectrumKind> spectrum{"spectrum"};
inline constexpr Key<float> wind_speed{"wind_speed"};
inline constexpr Key<float> wind_direction{"wind_direction"};
inline constexpr Key<float> fetch{"fetch"};
inline constexpr Key<float> depth{"depth"};
inline constexpr Key<float> spreading{"spreading"};
inline constexpr Key<float> choppiness{"choppiness"};
inline constexpr Key<float> smoothing{"smoothing"};
inline constexpr Key<float> foam{"foam"};
inline constexpr Key<float> foam_life{"foam_life"};
inline constexpr Key<float> sun_height{"sun_height"};
inline constexpr Key<float> sun_direction{"sun_direction"};
inline constexpr Key<float> clouds{"clouds"};
inline constexpr Key<bool> wireframe{"wireframe"};
inline constexpr Key<std::string> resolution{"resolution"};
inline constexpr Key<int> cascades{"cascades"};
inline constexpr Key<std::string> quality{"quality"};
}  // namespace keys

std::vector<Parameter> parameters();

SeaState sea_state_of(const Settings& settings);
Weather weather_of(const Settings& settings);

}  // namespace warpglass::ocean
