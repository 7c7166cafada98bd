#pragma once

#include "scenes/scene.hpp"

namespace warpglass {

SceneInfo image_scene();

}  // namespace warpglass
