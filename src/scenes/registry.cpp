#include "scenes/registry.hpp"

#include <fmt/ranges.h>

#include "core/input_error.hpp"
#include "scenes/depth/scene.hpp"
#include "scenes/fluid/scene.hpp"
#include "scenes/image/scene.hpp"
#include "scenes/life/scene.hpp"
#include "scenes/live/scene.hpp"
#include "scenes/mesh/scene.hpp"
#include "scenes/nbody/scene.hpp"
#include "scenes/ocean/scene.hpp"
#include "scenes/plot/scene.hpp"
#include "scenes/points/scene.hpp"
#include "scenes/ripples/scene.hpp"
#include "scenes/volume/scene.hpp"

namespace warpglass {

std::span<const SceneInfo> all_scenes() {
    static const std::vector<SceneInfo> scenes{ocean_scene(), nbody::nbody_scene(), fluid_scene(), ripples_scene(),
                                               life_scene(),  volume_scene(),       image_scene(), points_scene(),
                                               mesh_scene(),  plot_scene(),         depth_scene(), live_scene()};
    return scenes;
}

const SceneInfo& scene_named(std::span<const SceneInfo> scenes, std::string_view name) {
    std::vector<std::string> names;
    for (const SceneInfo& scene : scenes) {
        if (scene.name == name) return scene;
        names.push_back(scene.name);
    }
    throw InputError(fmt::format("unknown scene '{}': choose from {}", name, fmt::join(names, ", ")));
}

}  // namespace warpglass
