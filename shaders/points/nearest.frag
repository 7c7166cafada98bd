#include "common/texels.glsl"

in vec2 uv;
out vec4 colour;

uniform mat4 projection;

// A pixel holds its colour as a whole number of 24 bits, and its depth, which is 0 where there is no point.
void main() {
    vec2 point = pixel_at(uv).xy;
    if (point.y == 0.0) discard;
    vec4 clip = projection * vec4(0.0, 0.0, -point.y, 1.0);
    gl_FragDepth = 0.5 * clip.z / clip.w + 0.5;
    colour = vec4(unpackUnorm4x8(uint(point.x)).rgb, 1.0);
}
