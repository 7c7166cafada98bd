#pragma once

#include "scenes/scene.hpp"

namespace warpglass {

SceneInfo ripples_scene();

}  // namespace warpglass
