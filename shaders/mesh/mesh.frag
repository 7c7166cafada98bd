#include "common/lighting.glsl"

in vec3 place;
centroid in vec3 normal;
centroid in vec4 own_colour;
centroid in float tone;
out vec4 colour;

layout(binding = 0) uniform sampler2D colour_map;
uniform bool is_lit;

void main() {
    vec3 to_eye = normalize(-place);
    vec3 face = cross(normalize(dFdx(place)), normalize(dFdy(place)));
    face = dot(face, face) > 1e-12 ? normalize(face) : to_eye;
    vec3 blended = (dot(normal, face) < 0.0 ? -normal : normal) + max(1.0 - 1.2 * length(normal), 0.0) * face;

    // The map is looked up for each pixel, so a coarse mesh shows no colour that the colour bar lacks.
    float steps = float(textureSize(colour_map, 0).x);
    vec3 mapped = textureLod(colour_map, vec2((tone * (steps - 1.0) + 0.5) / steps, 0.5), 0.0).rgb;
    vec3 surface = mapped * (1.0 - own_colour.a) + own_colour.rgb;
    colour = vec4(is_lit ? lit(surface, normalize(blended), to_eye) : surface, 1.0);
}
