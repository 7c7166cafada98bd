#include "nbody/body.glsl"
#include "nbody/star.glsl"

void main() {
    // As it would be at a height of 1080 pixels, so that every window shows the same stars.
    float magnification = project_body() * 1080.0 / target_size.y;
    shine(colour_dust.rgb, 0.45 * exposure * luminosity_radius.x * magnification * magnification);
}
