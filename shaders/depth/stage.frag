#include "common/srgb.glsl"

in vec3 position;
in vec3 normal;
in vec3 paint;
in float depth;

uniform vec3 eye;
uniform vec3 haze;

layout(location = 0) out vec4 seen;
layout(location = 1) out float seen_depth;

void main() {
    const vec3 sun = normalize(vec3(-0.6, 0.7, 0.35));
    vec3 flat_normal = cross(dFdx(position), dFdy(position));
    bool polished = normal != vec3(0.0);
    vec3 facing = normalize(polished ? normal : flat_normal);
    vec3 mirrored = reflect(normalize(position - eye), facing);

    vec3 light = vec3(0.75, 0.62, 0.48) * max(dot(facing, sun), 0.0) + vec3(0.38, 0.45, 0.56) * (0.7 + 0.3 * facing.y);
    vec3 colour = paint * light;
    if (polished) {
        float grazing = 1.0 - dot(facing, mirrored);
        float softbox = smoothstep(0.93, 0.96, dot(mirrored, sun));
        colour += (0.06 + 0.5 * grazing * grazing * grazing) * smoothstep(-0.15, 0.15, mirrored.y) + 0.6 * softbox;
    }
    float clarity = 1.0 - smoothstep(5.0, 20.0, length(position.xz));
    seen = vec4(mix(haze, encode_srgb_fast(colour), clarity), clarity);
    seen_depth = depth;
}
