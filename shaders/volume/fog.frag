// The part of a volume that lies before the surfaces of its world. kernels/volume/pictures.hpp describes a pixel.
#include "common/texels.glsl"

in vec2 uv;
out vec4 colour;

layout(binding = 1) uniform sampler2DMS surface_depths;
uniform mat4 projection;
uniform vec2 depths;  // that the knots lie between
uniform float opacity;

void main() {
    uvec4 bits = uvec4(pixel_at(uv));
    float whole = float(bits.y & 4095u) / 4095.0;
    if (whole == 0.0) discard;
    float knots[5] = float[](float(bits.y >> 12), float(bits.z & 4095u), float(bits.z >> 12), float(bits.w & 4095u),
                             float(bits.w >> 12));

    float seen = 0.0;
    for (int index = 0; index < 4; ++index) {
        float stored = texelFetch(surface_depths, ivec2(gl_FragCoord.xy), index).r;
        float depth = projection[3][2] / (2.0 * stored - 1.0 + projection[2][2]);
        float place = stored == 1.0 ? 1e9 : (depth - depths.x) / (depths.y - depths.x) * 4095.0;
        for (int knot = 0; knot < 4; ++knot) {
            float quarter = clamp(whole - 0.25 * float(knot), 0.0, 0.25);
            seen += quarter * clamp((place - knots[knot]) / max(knots[knot + 1] - knots[knot], 0.5), 0.0, 1.0);
        }
    }
    colour = vec4(unpackUnorm4x8(bits.x).rgb, opacity * seen / 4.0);
}
