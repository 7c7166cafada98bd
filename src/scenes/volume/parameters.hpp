#pragma once

#include "state/settings.hpp"

namespace warpglass::volume {

namespace scene_keys {
inline constexpr Key<std::string> source{"source"};
inline constexpr Key<int> resolution{"resolution"};
inline constexpr Key<std::string> raw_size{"raw_size"};
inline constexpr Key<std::string> raw_type{"raw_type"};
}  // namespace scene_keys

// Their defaults suit the lily.
std::vector<Parameter> parameters();
// What takes those back to the view's defaults, for a user's file.
std::vector<std::string> file_assignments(Backend backend);

}  // namespace warpglass::volume
