#include "common/texels.glsl"

in vec2 uv;
out vec4 colour;

uniform mat4 projection;

// The pixels are those of kernels/mesh/shading.hpp, and the target has their four samples.
void main() {
    vec2 surface = pixel_at(uv).xy;
    int covered = floatBitsToInt(surface.y) & 15;
    if (covered == 0) discard;
    vec4 clip = projection * vec4(0.0, 0.0, -surface.y, 1.0);
    gl_FragDepth = 0.5 * clip.z / clip.w + 0.5;
    gl_SampleMask[0] = covered;
    colour = vec4(unpackUnorm4x8(uint(surface.x)).rgb, 1.0);
}
