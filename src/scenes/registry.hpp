#pragma once

#include <span>
#include <string_view>

#include "scenes/scene.hpp"

namespace warpglass {

// The window opens with the first.
std::span<const SceneInfo> all_scenes();

// Throws InputError, naming the choices.
const SceneInfo& scene_named(std::span<const SceneInfo> scenes, std::string_view name);

}  // namespace warpglass
