#include "common/texels.glsl"

in vec2 uv;
out vec4 colour;

uniform mat4 projection;
uniform bool has_samples;  // Otherwise the coverage is blended.

// The pixels are those of kernels/mesh/shading.hpp.
void main() {
    vec2 surface = pixel_at(uv).xy;
    int covered = floatBitsToInt(surface.y) & 15;
    if (covered == 0) discard;
    vec4 clip = projection * vec4(0.0, 0.0, -surface.y, 1.0);
    gl_FragDepth = 0.5 * clip.z / clip.w + 0.5;
    gl_SampleMask[0] = has_samples ? covered : -1;
    colour = vec4(unpackUnorm4x8(uint(surface.x)).rgb, has_samples ? 1.0 : float(bitCount(covered)) / 4.0);
}
