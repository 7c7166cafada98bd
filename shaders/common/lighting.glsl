#include "common/srgb.glsl"

// Lights that move with the camera. A surface that faces it keeps about its own colour, so a colour bar stays true.
// The vectors are in the camera's space. kernels/mesh/shading.cu has the same lights.
vec3 lit(vec3 colour, vec3 normal, vec3 to_eye) {
    const vec3 key = normalize(vec3(-0.45, 0.65, 0.62));
    const vec3 fill = normalize(vec3(0.8, -0.35, 0.2));
    float facing = max(dot(normal, to_eye), 0.0);
    float diffuse = 0.14 + 0.68 * max(dot(normal, key), 0.0) + 0.28 * facing + 0.12 * max(dot(normal, fill), 0.0);
    float highlight = 0.16 * pow(max(dot(normal, normalize(key + to_eye)), 0.0), 56.0);
    float rim = 0.04 * pow(max(1.0 - facing, 0.0), 4.0);
    return encode_srgb_fast(colour * colour * diffuse + highlight + rim);
}
