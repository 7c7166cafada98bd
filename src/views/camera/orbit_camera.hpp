#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include "views/pointer.hpp"

namespace warpglass {

inline float aspect(Size picture) {
    return static_cast<float>(picture.width) / static_cast<float>(picture.height);
}

// Looks at a target from a point on a sphere around it, with y up. Plain data, so a StateArchive takes it whole.
struct OrbitCamera {
    glm::vec3 target{};
    float distance = 1;
    float yaw = 0;               // radians; 0 looks along -z
    float pitch = 0;             // radians above the horizon
    float field_of_view = 0.8F;  // radians, vertical

    // In a picture narrower than this, the field of view opens until it is as wide as it would be here.
    static constexpr float min_aspect = 1.35F;

    // The same camera with the field of view that it has in this picture. projection() and ray() apply it themselves.
    OrbitCamera opened_for(Size picture) const;
    // The width of one pixel at the depth of the target.
    float pixel_size(Size picture) const;
    glm::vec3 eye() const;
    glm::mat4 view() const;
    glm::mat4 projection(Size picture, float near_plane, float far_plane) const;
    // The unit direction from the eye through the pointer.
    glm::vec3 ray(const Pointer& pointer) const;
};

}  // namespace warpglass
