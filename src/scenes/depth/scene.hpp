#pragma once

#include "scenes/scene.hpp"

namespace warpglass {

SceneInfo depth_scene();

}  // namespace warpglass
