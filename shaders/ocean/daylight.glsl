#include "common/srgb.glsl"

uniform vec3 sun;        // the direction towards it
uniform vec3 sunlight;   // what the air leaves of its white
uniform float sunshine;  // what the clouds leave of that
uniform vec3 zenith;
uniform vec3 horizon;

// The sky is stored as seen from the nadir of a unit sphere: a disc with the horizon at its rim, which is cheap to
// address and stretches nothing.
const float sky_radius = 0.49;

vec2 sky_place(vec3 direction) {
    return 0.5 + direction.xz * (sky_radius / (1.0 + abs(direction.y)));
}

// Rolls the highlights off towards white, and encodes for the display.
vec4 develop(vec3 light) {
    light += 0.015 * max(light.r - 1.0, 0.0);
    vec3 tone = light * (light + 0.12) / (light * (light + 0.62) + 0.2);
    return vec4(encode_srgb_fast(tone), 1.0);
}
