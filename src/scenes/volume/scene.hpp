#pragma once

#include "scenes/scene.hpp"

namespace warpglass {

SceneInfo volume_scene();

}  // namespace warpglass
