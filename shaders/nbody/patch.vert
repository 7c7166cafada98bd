// A body as a round patch whose pixels add up to its light, whatever its size.
#include "nbody/body.glsl"

flat out vec4 light;
flat out vec3 centre_and_inverse_reach;

void main() {
    float magnification = project_body();
    float reach = clamp(luminosity_radius.y * magnification, 1.4, 0.012 * target_size.y + 1.4);
    // Single stars are drawn later; here they only add their haze.
    float share = luminosity_radius.y > 0.0 ? 1.0 : 0.6;
    float area = 1.047 * reach * reach;
    light = colour_dust * colour_dust * (share * luminosity_radius.x * magnification * magnification / area);
    centre_and_inverse_reach = vec3(pixel_position(), 1.0 / reach);
    gl_PointSize = 2.0 * reach;
}
