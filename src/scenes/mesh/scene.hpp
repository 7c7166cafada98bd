#pragma once

#include "scenes/scene.hpp"

namespace warpglass {

SceneInfo mesh_scene();

}  // namespace warpglass
