#include "common/lighting.glsl"

in vec2 offset;
flat in vec4 middle_and_radius;
flat in vec3 own_colour;
out vec4 colour;

// The square lies in front of the sphere, so hidden ones are rejected before they are shaded.
layout(depth_greater) out float gl_FragDepth;

uniform mat4 projection;

void main() {
    float from_middle = length(offset);
    float cover = clamp((1.0 - from_middle) / max(abs(dFdx(offset.x)), 1e-6) + 0.5, 0.0, 1.0);
    if (cover == 0.0) discard;
    vec3 normal = normalize(vec3(offset, sqrt(max(1.0 - from_middle * from_middle, 0.0))));
    vec4 clip = projection * vec4(middle_and_radius.xyz + normal * middle_and_radius.w, 1.0);
    gl_FragDepth = 0.5 * clip.z / clip.w + 0.5;
    colour = vec4(lit(own_colour, normal, vec3(0.0, 0.0, 1.0)), cover);
}
