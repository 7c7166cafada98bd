#pragma once

#include "kernels/fluid/studio.hpp"
#include "kernels/fluid/volume.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::fluid {

enum class Style { surface, spheres };

struct Shot {
    Pose pose;
    // In the room. The rays through the picture are `forward` plus up to half of the other two, either way.
    Vec3 eye, forward, across, upward;
    Style style = Style::surface;
    int samples = 1;  // rays for each pixel
};

// Draws the room and the water by following rays, and leaves the particles for OpenGL to draw over that.
class Tracer {
public:
    Tracer(const Stream& stream, const Tank& tank);

    // Positions are in the room. A particle that should not be drawn gets an alpha of 0.
    void trace(const Particle* particles, int count, const Shot& shot, ImageView<uchar4> picture,
               BufferView<float3> positions, BufferView<uchar4> colours);

private:
    const Stream& stream_;
    Volume volume_;
    FloorMap map_;
    Array<std::uint64_t> photons_;
    Array<Vec4> lamplight_;
};

}  // namespace warpglass::fluid
