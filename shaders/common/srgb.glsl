// From linear light to the values that a display takes, with a gamma of 2, as in src/core/srgb.hpp.
vec3 encode_srgb_fast(vec3 light) {
    return sqrt(light);
}
