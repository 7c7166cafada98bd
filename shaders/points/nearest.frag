in vec2 uv;
out vec4 colour;

uniform ivec2 size;
uniform mat4 projection;

// A pixel holds its colour as a whole number of 24 bits, and its depth, which is 0 where there is no point.
#ifdef FROM_BUFFER
layout(binding = 0) uniform samplerBuffer pixels;
vec2 pixel(ivec2 at) { return texelFetch(pixels, at.y * size.x + at.x).xy; }
#else
layout(binding = 0) uniform sampler2D pixels;
vec2 pixel(ivec2 at) { return texelFetch(pixels, at, 0).xy; }
#endif

void main() {
    vec2 point = pixel(min(ivec2(vec2(uv.x, 1.0 - uv.y) * vec2(size)), size - 1));
    if (point.y == 0.0) discard;
    vec4 clip = projection * vec4(0.0, 0.0, -point.y, 1.0);
    gl_FragDepth = 0.5 * clip.z / clip.w + 0.5;
    colour = vec4(unpackUnorm4x8(uint(point.x)).rgb, 1.0);
}
