// An orbit camera in the volume's space, which has z up.
#pragma once

#include "kernels/volume/ray_camera.hpp"
#include "views/camera/orbit_camera.hpp"
#include "views/legend/overlay.hpp"

namespace warpglass::volume {

RayCamera ray_camera(const OrbitCamera& orbit, Size picture);
// From the volume's axes to clip space.
glm::mat4 view_projection(const OrbitCamera& orbit, Size picture);
// The edges of a box around the origin. Those behind it are fainter.
void draw_box_edges(Overlay& overlay, const OrbitCamera& orbit, Vec3 extent);

}  // namespace warpglass::volume
