// The views that take one ray for each pixel.
#pragma once

#include "kernels/values/queries.hpp"
#include "kernels/volume/lighting.hpp"
#include "kernels/volume/ray_camera.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::volume {

void draw_maximum(const Stream& stream, const MediumView& medium, const RayCamera& camera, ImageView<uchar4> image);
void draw_composite(const Stream& stream, const MediumView& medium, const LightView& light, const RayCamera& camera,
                    ImageView<uchar4> image);
// The floor and the backdrop alone, to go behind a mesh.
void draw_studio(const Stream& stream, const LightView& light, const RayCamera& camera, ImageView<uchar4> image);

// For a world that has surfaces too. A pixel is the volume's colour, its opacity, and the depths at which that starts,
// passes each quarter and ends, as shares between `depths`. shaders/volume/fog.frag takes the part before each surface.
inline constexpr int fog_knots = 5;
void draw_fog(const Stream& stream, const MediumView& medium, const LightView& light, const RayCamera& camera,
              bool is_maximum, float2 depths, ImageView<float4> image);

// Of some rays through a volume, less those that meet nothing.
struct OpticalDepths {
    static constexpr float unit = 16384;

    unsigned rays, sum, greatest;
};

class OpticalDepthQuery : public Query<OpticalDepths> {
public:
    using Query::Query;

    void request(const MediumView& medium);
};

}  // namespace warpglass::volume
