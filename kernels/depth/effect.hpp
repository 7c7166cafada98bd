#pragma once

#include "kernels/depth/sensor.hpp"

namespace warpglass::depth {

struct EffectSettings {
    float occlusion = 0;  // how much hollows darken; 0 leaves the colours as they are
    float aperture = 0;   // the blur's radius at infinity, as a share of the picture's height
    float focus = 1;      // the depth that is sharp
    int samples = 16;
};

// Ambient occlusion and depth of field, from colour and depth alone.
class Effect {
public:
    Effect(const Stream& stream, Size size) : shade_(stream, size.area()), lit_(stream, size.area()) {}

    // Row 0 of the picture is its top row.
    void apply(const Stream& stream, const SensorView& sensor, const EffectSettings& settings,
               ImageView<uchar4> picture);

private:
    Array<float> shade_;
    Array<Vec4> lit_;  // linear colour, and the signed radius of its blur in pixels
};

}  // namespace warpglass::depth
