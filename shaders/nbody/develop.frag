// The dust and tone curve of kernels/nbody/splat_rasteriser.cu, which explains them.
#include "common/srgb.glsl"

layout(binding = 0) uniform sampler2D light;
layout(binding = 1) uniform sampler2D wide_light;
uniform float exposure;
in vec2 uv;
out vec4 colour;

void main() {
    vec4 sum = texelFetch(light, ivec2(gl_FragCoord.xy), 0) + texture(wide_light, uv);
    float clear = 1.0 / (1.0 + 0.25 * sum.a);
    vec3 through = clear * clear * clear * vec3(1.0, clear, clear * clear);
    vec3 seen = exposure * sum.rgb * mix(through, vec3(1.0), vec3(0.12, 0.08, 0.06));

    float brightness = (seen.r + seen.g + seen.b) / 3.0 + 1e-9;
    float stretched = 0.175 * log(1.0 + 17.0 * brightness);
    float gain = stretched * sqrt(stretched) / brightness;
    float white = 0.5 * stretched * stretched * stretched * stretched;
    colour = vec4(encode_srgb_fast(1.0 - exp(-1.5 * (gain * seen + white) - vec3(0.0002, 0.0003, 0.0009))), 1.0);
}
