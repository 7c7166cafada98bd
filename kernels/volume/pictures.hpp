// The views that take one ray for each pixel.
#pragma once

#include "kernels/volume/lighting.hpp"
#include "kernels/volume/ray_camera.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::volume {

void draw_maximum(const Stream& stream, const MediumView& medium, const RayCamera& camera, ImageView<uchar4> image);
void draw_composite(const Stream& stream, const MediumView& medium, const LightView& light, const RayCamera& camera,
                    ImageView<uchar4> image);
// The floor and the backdrop alone, to go behind a mesh.
void draw_studio(const Stream& stream, const LightView& light, const RayCamera& camera, ImageView<uchar4> image);

}  // namespace warpglass::volume
