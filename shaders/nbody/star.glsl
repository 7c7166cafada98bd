flat out vec3 tint;
flat out vec4 star;  // its centre in pixels, its peak brightness, and the reach of its glow

// Brighter stars are larger, as on a photograph. The point must have been projected.
void shine(vec3 colour, float brightness) {
    // A star cannot be smaller than a pixel, so in a small picture it is fainter instead.
    float scale = target_size.y / 1080.0;
    brightness *= min(scale * scale, 1.0);
    float reach = min(1.3 + 0.9 * sqrt(brightness), 60.0) * max(scale, 1.0);
    tint = colour;
    star = vec4(pixel_position(), brightness, reach);
    gl_PointSize = 2.0 * reach;
}
