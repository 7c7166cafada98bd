#pragma once

#include "core/vec3.hpp"

namespace warpglass {

// As shaders/mesh/mesh.vert takes it.
struct alignas(16) MeshVertex {
    Vec3 position;
    float tone = 0;   // its place along the colour map
    Vec3 normal;      // Where it is shorter than 1, the triangle's own makes up the rest.
    uchar4 colour{};  // It covers the colour map by its alpha.
};

}  // namespace warpglass
