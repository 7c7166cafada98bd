// Stars at infinity, each made from its index alone.
#include "nbody/camera.glsl"
#include "nbody/star.glsl"

float random(uint draw) {
    uint bits = (uint(gl_VertexID) * 4u + draw + 77u) * 0x9e3779b9u;
    bits = (bits ^ bits >> 16) * 0x85ebca6bu;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
    return float(bits >> 8) / 16777216.0;
}

void main() {
    float height = 2.0 * random(0u) - 1.0;
    float turn = 6.2831853 * random(1u);
    project(mat3(view) * vec3(sqrt(1.0 - height * height) * vec2(cos(turn), sin(turn)), height), 0.0);
    vec3 colour = mix(vec3(1.0, 0.72, 0.48), vec3(0.62, 0.76, 1.0), random(2u));
    shine(colour, 0.16 * exposure * pow(random(3u) + 0.0015, -1.55));
}
