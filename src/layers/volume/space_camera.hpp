// A world's camera in the volume's own space, where its box lies around the origin and its longest side is 1.
#pragma once

#include "kernels/volume/ray_camera.hpp"
#include "layers/mesh/mesh_camera.hpp"
#include "views/legend/overlay.hpp"

namespace warpglass::volume {

struct VolumeCamera {
    OrbitCamera orbit;
    UpAxis up = UpAxis::z;
    float unit = 1;  // the volume's longest side in the world's placed units
    MeshCamera of_mesh;
    glm::mat3 from_world{1};  // undoes the turn of an oblique volume

    // For rays alone.
    explicit VolumeCamera(const OrbitCamera& own) : orbit(own) {}
    VolumeCamera(const Viewpoint& viewpoint, const Box& box, const glm::mat3& turn);
};

RayCamera ray_camera(const VolumeCamera& camera, Size picture);
// The edges of a box around the origin. Those behind it are fainter.
void draw_box_edges(Overlay& overlay, const VolumeCamera& camera, Vec3 extent);

}  // namespace warpglass::volume
