#include "ocean/daylight.glsl"

in vec2 uv;
out vec4 colour;

layout(binding = 0) uniform sampler2D sky;
// The ray through the middle of the picture, and how it changes from edge to edge.
uniform vec3 forward, across, upward;

void main() {
    vec3 ray = normalize(forward + (uv.x - 0.5) * across + (uv.y - 0.5) * upward);
    // The mean of two by two texels cancels the pattern in which the clouds were sampled.
    vec2 place = sky_place(ray);
    vec4 light = 0.25 * (textureLod(sky, place, 0.0) + textureLodOffset(sky, place, 0.0, ivec2(1, 0)) +
                         textureLodOffset(sky, place, 0.0, ivec2(0, 1)) + textureLodOffset(sky, place, 0.0, ivec2(1)));
    vec3 off = ray - sun;
    float glare = 1e-4 / (dot(off, off) + 1e-6);
    float disc = min(glare * glare, 4.0) + 0.12 * min(glare, 1.0);
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5;
    colour = develop(light.rgb + sunlight * (12.0 * disc * light.a * sunshine)) + dither / 255.0;
    colour.a = 1.0;
}
