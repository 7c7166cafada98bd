#pragma once

#include "scenes/scene.hpp"

namespace warpglass {

SceneInfo fluid_scene();

}  // namespace warpglass
