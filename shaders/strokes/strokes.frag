#include "common/texels.glsl"

in vec2 uv;
out vec4 colour;

uniform mat4 projection;

// A pixel holds its colour as a whole number of 24 bits, and its depth, whose lowest 8 bits are its opacity.
void main() {
    vec2 stroke = pixel_at(uv).xy;
    uint opacity = floatBitsToUint(stroke.y) & 255u;
    if (opacity == 0u) discard;
    vec4 clip = projection * vec4(0.0, 0.0, -stroke.y, 1.0);
    gl_FragDepth = 0.5 * clip.z / clip.w + 0.5;
    colour = vec4(unpackUnorm4x8(uint(stroke.x)).rgb, float(opacity) / 255.0);
}
