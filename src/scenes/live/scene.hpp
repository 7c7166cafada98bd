#pragma once

#include "scenes/scene.hpp"

namespace warpglass {

SceneInfo live_scene();

}  // namespace warpglass
