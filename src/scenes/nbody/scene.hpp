#pragma once

#include "scenes/scene.hpp"

namespace warpglass::nbody {

SceneInfo nbody_scene();

}  // namespace warpglass::nbody
