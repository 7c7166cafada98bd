#include "common/srgb.glsl"

in vec3 colour;
out vec4 seen;

#ifdef MESH
in vec3 position;
in vec3 normal;
uniform vec3 eye;
#endif

void main() {
#ifdef MESH
    const vec3 sun = normalize(vec3(-0.5, 0.7, -0.4));
    vec3 to_eye = normalize(eye - position);
    vec3 facing = normalize(gl_FrontFacing ? normal : -normal);
    float diffuse = 0.1 + 0.15 * facing.y + 0.85 * max(dot(facing, sun), 0.0);
    float gloss = 0.5 * pow(max(dot(facing, normalize(sun + to_eye)), 0.0), 120.0);
    float rim = 0.25 * pow(1.0 - abs(dot(facing, to_eye)), 4.0);
    seen = vec4(encode_srgb_fast(max(colour * colour * diffuse + gloss + rim * vec3(0.4, 0.6, 1.0), 0.0)), 1.0);
#else
    seen = vec4(colour, 1.0);
#endif
}
