#pragma once

#include "scenes/scene.hpp"

namespace warpglass {

SceneInfo plot_scene();

}  // namespace warpglass
