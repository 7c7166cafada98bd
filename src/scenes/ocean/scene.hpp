#pragma once

#include "scenes/scene.hpp"

namespace warpglass {

SceneInfo ocean_scene();

}  // namespace warpglass
