#pragma once

#include "kernels/volume/grid.hpp"
#include "kernels/volume/shot.hpp"
#include "views/camera/orbit_camera.hpp"

namespace warpglass::volume {

// Where the user looks from, in the views of the whole and in the slice. Plain data.
struct Camera {
    OrbitCamera orbit;
    glm::vec2 slice_centre{};
    float slice_height = 1.1F;

    static Camera on_the_lily();
    static Camera on_a_box(Vec3 extent);

    // Both return true if the camera has moved.
    bool steer(const Pointer& pointer);
    bool steer_slice(const Pointer& pointer);
    // False for values that steering cannot lead to.
    bool is_sound() const;

    Shot shot(Size picture) const;
    // Through the middle of the layer of voxels at a position from 0 to 1.
    Shot slice_shot(Size picture, const GridView& grid, int axis, float position) const;
    // From the volume's axes to clip space.
    glm::mat4 view_projection(Size picture) const;
};

}  // namespace warpglass::volume
