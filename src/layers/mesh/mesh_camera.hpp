#pragma once

#include "spaces/viewpoint.hpp"

namespace warpglass {

// How a mesh is seen in a world.
struct MeshCamera {
    Viewpoint viewpoint{};
    glm::mat4 placed_from_own{1};  // Only a mesh that is not lit may be scaled.

    glm::mat4 view() const { return viewpoint.view() * placed_from_own; }
};

// What a mesh is drawn into, which is bound.
enum class MeshTarget {
    shared,  // a MultisampleTarget whose depth test is on
    own,     // a plain target that holds a backdrop
    blank,   // a plain target, all of which a RasterisedMesh fills, with the page's colour around it
};

}  // namespace warpglass
