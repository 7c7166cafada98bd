#pragma once

#include "kernels/ripples/field.hpp"
#include "warpglass/compute/array.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::ripples {

// What is drawn of a pool: a square mesh over x and z from -1 to 1, with y up, and the light that it focuses on the
// floor. Heights are in the same unit.
class Surface {
public:
    // The brightest caustic, against 1 under flat water. A pixel holds the square root of its share of that.
    static constexpr float max_light = 6;

    // `side` vertices across, and as many pixels of caustics.
    Surface(const Stream& stream, int side);

    int side() const { return side_; }

    void write(const Stream& stream, const HeightField& field, float floor_depth, BufferView<float3> positions,
               BufferView<float3> normals, ImageView<unsigned char> caustics);

private:
    int side_;
    Array<unsigned> light_;
};

}  // namespace warpglass::ripples
