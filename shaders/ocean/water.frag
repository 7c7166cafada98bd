// Waves too small for a pixel are not lost: the mipmaps give the variance of their slopes, which is the roughness.
#include "ocean/daylight.glsl"

in vec3 from_eye;
in float height;
in vec2 rest;
out vec4 colour;

layout(binding = 0) uniform sampler2D sky;
layout(binding = 1) uniform sampler2D lace;
layout(binding = 2) uniform sampler2D cascades[CASCADES];
uniform vec4 patches_per_metre;
uniform float per_wave_height;
uniform float foam_threshold;
uniform float sky_levels;

const vec3 deep_water = vec3(0.003, 0.052, 0.095);
const vec3 thin_water = vec3(0.02, 0.55, 0.52);
// Small waves only fray the foam that large ones make.
const vec4 foam_weights = vec4(1.0, 0.8, 0.3, 0.15);

float fresnel(float cosine) {
    float grazing = 1.0 - clamp(cosine, 0.0, 1.0);
    float squared = grazing * grazing;
    return 0.02 + 0.98 * squared * squared * grazing;
}

// The share of facets, with normally distributed slopes, that mirror the sun into the eye.
float glitter(vec2 slope, float variance, vec3 view, float facing) {
    vec3 halfway = view + sun;
    float inverse_rise = 1.0 / max(halfway.y, 1e-3);
    vec2 needed = halfway.xz * inverse_rise;
    vec2 miss = needed + slope;
    float secant_squared = 1.0 + dot(needed, needed);
    float share = exp(-dot(miss, miss) / variance) / variance * secant_squared * secant_squared;
    return min(share, 1e4) * fresnel(0.5 * length(halfway)) / (facing + 0.15);
}

void main() {
    vec2 slope = vec2(0.0);
    vec2 swell = vec2(0.0);
    float variance = 0.0;
    float squeeze = 0.0;
    for (int i = 0; i < CASCADES; ++i) {
        vec4 texel = texture(cascades[i], rest * patches_per_metre[i]);
        slope += texel.xy;
        if (i < 2) swell = slope;
        variance += texel.z - dot(texel.xy, texel.xy);
        squeeze += texel.w * foam_weights[i];
    }
    variance = max(variance, 0.0) + 3e-4;
    float pattern = texture(lace, rest * 0.11).r + 0.7 * (texture(lace, rest.yx * 0.47).r - 0.5);

    float range = length(from_eye);
    vec3 view = from_eye / -range;
    // At a glancing angle, the unseen facets that lean towards the eye hide the others.
    float deviation = sqrt(0.5 * variance);
    float facing = view.y - dot(slope, view.xz);
    float lean = 0.5 * variance / (max(facing, 0.0) + 0.8 * deviation) + max(-facing, 0.0);
    vec3 normal = normalize(vec3(lean * view.x - slope.x, 1.0, lean * view.z - slope.y));
    facing = dot(normal, view);

    vec3 mirrored = 2.0 * facing * normal - view;
    mirrored.y = abs(mirrored.y) + 0.8 * deviation;
    vec3 reflected = textureLod(sky, sky_place(normalize(mirrored)), sky_levels + log2(0.6 * deviation)).rgb;

    // Light that enters the back of a crest leaves through its face, green from the way.
    vec3 direct = sunlight * sunshine;
    vec3 ambient = 0.7 * zenith + 0.45 * horizon;
    float crest = clamp(0.45 + height * per_wave_height * 0.8, 0.0, 1.2);
    float face = clamp(0.12 - 2.6 * dot(swell + 0.25 * slope, view.xz), 0.0, 1.0);
    float backlit = 0.55 - 0.45 * dot(view.xz, sun.xz);
    vec3 body = deep_water * (ambient + direct * (0.2 + sun.y)) +
                thin_water * (crest * crest * face) * (direct.g * backlit * backlit + 0.35 * ambient.g);

    // Fresh foam is solid, and it thins to lace as it fades. Bubbles under it brighten the water.
    float excess = squeeze - foam_threshold;
    float foam = clamp(5.5 * excess + 1.8 * (pattern - 0.45), 0.0, 1.0);
    foam *= (0.3 + 0.65 * foam) * smoothstep(-0.17, -0.03, excess);
    body += thin_water * ambient.g * 0.4 * smoothstep(-0.16, 0.25, excess);

    vec3 light = mix(body, reflected, fresnel(facing + 0.15 * deviation));
    light += direct * sqrt(sunlight) * (0.12 * glitter(slope, variance, view, facing));
    vec3 white = (0.7 + 0.9 * crest) * mix(ambient, ambient.ggg, 0.5) + direct * max(0.35 + 1.3 * dot(normal, sun), 0.1);
    light = mix(light, white * (0.5 + 1.1 * pattern), foam);

    // Haze has the colour of the horizon, and straight down that of the whole sky.
    vec3 haze = textureLod(sky, 0.5 - view.xz * (0.995 * sky_radius), sky_levels - 7.0 + 8.0 * abs(view.y)).rgb;
    colour = develop(mix(light, haze, range / (range + mix(1200.0, 4000.0, sunshine))));
}
