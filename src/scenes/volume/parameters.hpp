#pragma once

#include "state/settings.hpp"

namespace warpglass::volume {

namespace scene_keys {
inline constexpr Key<std::string> source{"source"};
inline constexpr Key<int> resolution{"resolution"};
}  // namespace scene_keys

// Their defaults suit the lily.
std::vector<Parameter> parameters();
// What takes those back to the view's defaults, for a user's file.
std::vector<std::string> file_assignments(Backend backend);

}  // namespace warpglass::volume
