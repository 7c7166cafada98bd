#pragma once

#include "scenes/scene.hpp"

namespace warpglass {

SceneInfo life_scene();

}  // namespace warpglass
