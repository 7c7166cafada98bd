#include "common/texels.glsl"

in vec2 uv;
out vec4 colour;

uniform vec4 background;  // With an alpha of 0, the target's own colour is blended in its place.

// The pixels are those of kernels/mesh/shading.hpp.
void main() {
    vec2 surface = pixel_at(uv).xy;
    vec3 own = unpackUnorm4x8(uint(surface.x)).rgb;
    float coverage = float(bitCount(floatBitsToInt(surface.y) & 15)) / 4.0;
    colour = background.a == 0.0 ? vec4(own, coverage) : vec4(mix(background.rgb, own, coverage), 1.0);
}
