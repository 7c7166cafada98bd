in vec2 uv;
out vec4 colour;

uniform ivec2 size;
uniform vec2 origin;
uniform vec2 extent;

#ifdef FROM_BUFFER
// Reading the pixel buffer itself saves its copy into a texture, but leaves the filtering to us.
layout(binding = 0) uniform samplerBuffer pixels;

vec4 pixel(ivec2 at) {
    at = clamp(at, ivec2(0), size - 1);
    return texelFetch(pixels, at.y * size.x + at.x);
}

vec4 sample_at(vec2 position) {
#ifdef LINEAR
    ivec2 corner = ivec2(floor(position - 0.5));
    vec2 weight = fract(position - 0.5);
    return mix(mix(pixel(corner), pixel(corner + ivec2(1, 0)), weight.x),
               mix(pixel(corner + ivec2(0, 1)), pixel(corner + ivec2(1, 1)), weight.x), weight.y);
#else
    return pixel(ivec2(floor(position)));
#endif
}
#else
layout(binding = 0) uniform sampler2D pixels;

vec4 sample_at(vec2 position) {
    return textureLod(pixels, position / vec2(size), 0.0);
}
#endif

void main() {
    colour = sample_at(origin + vec2(uv.x, 1.0 - uv.y) * extent);
}
