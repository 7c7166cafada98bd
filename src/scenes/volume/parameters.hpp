#pragma once

#include <glm/vec3.hpp>

#include "state/settings.hpp"

namespace warpglass::volume {

namespace scene_keys {
inline constexpr Key<int> resolution{"resolution"};
}  // namespace scene_keys

// The slice across z goes through its petals.
inline const glm::vec3 lily_slices{0.5F, 0.5F, 0.24F};

// Their defaults suit the lily.
std::vector<Parameter> parameters();

}  // namespace warpglass::volume
