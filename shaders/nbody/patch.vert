// A body as a round patch whose pixels add up to its light, whatever its size. Wide patches go to a coarser target.
#include "nbody/body.glsl"

uniform float fine_height;  // of the fine target, in pixels

flat out vec4 light;
flat out vec3 centre_and_inverse_reach;

void main() {
    float magnification = project_body();
    float width = luminosity_radius.y * magnification;
    bool is_wide = width * fine_height / target_size.y > 3.0;
    if (is_wide != (target_size.y < fine_height)) gl_Position = out_of_sight;

    float flux = luminosity_radius.x * magnification * magnification;
    // Single stars are drawn later; here they only add their haze.
    if (width == 0.0) flux = min(0.6 * flux, 20.0);
    float reach = clamp(width, 1.3, 5.0);
    // Close up, a patch keeps its brightness instead of growing without end.
    float area = 1.047 * max(reach * reach, 0.25 * width * width);
    light = colour_dust * colour_dust * (flux / area);
    centre_and_inverse_reach = vec3(pixel_position(), 1.0 / reach);
    gl_PointSize = 2.0 * reach;
}
