#include "nbody/camera.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 luminosity_radius;
layout(location = 2) in vec4 colour_dust;

float project_body() {
    return project((view * vec4(position, 1.0)).xyz, 2.0 * luminosity_radius.y);
}
