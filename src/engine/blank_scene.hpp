#pragma once

#include "engine/engine.hpp"

namespace warpglass {

// An empty picture, for a window whose first file is still being read.
SceneSetup blank_scene();

}  // namespace warpglass
