#pragma once

#include "scenes/scene.hpp"

namespace warpglass {

SceneInfo points_scene();

}  // namespace warpglass
