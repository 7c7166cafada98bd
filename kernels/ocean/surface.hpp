// Turns the waves into what OpenGL draws.
#pragma once

#include "kernels/ocean/waves.hpp"
#include "warpglass/compute/half.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::ocean {

// A mesh of arcs around a point by the camera. Their spacing grows with their radius, and the last is the horizon.
struct Fan {
    Size vertices;  // along an arc, and arcs
    float2 centre;
    float heading;  // from +x towards +z
    float half_angle;
    float first_radius;
    float scale;  // the distance beyond the first arc at which the spacing has doubled
    float3 eye;
    float freeboard;  // a wave that would come nearer to the eye than this lifts it
};

struct Vertex {
    float3 from_eye;
    float height;
    float2 rest;  // where this water lies in a flat sea
};

class Surface {
public:
    Surface(const Stream& stream, const Cascades& cascades);

    // `slopes` is a stack of the cascades. A texel holds the slope along x and z, its square, and the foam, so that
    // any average of texels also tells the variance of the slopes that it hides.
    void write(const Stream& stream, const Fields& fields, const Fan& fan, BufferView<Vertex> vertices,
               ImageView<Half4> slopes);

private:
    Array<float4> coarse_;  // the displacements at a half, a quarter and so on of the resolution
    Array<float> eye_height_;
};

}  // namespace warpglass::ocean
