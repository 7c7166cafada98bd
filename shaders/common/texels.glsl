// An image of a kernel's, which is a buffer or a texture as the mode has it.
uniform ivec2 size;

#ifdef FROM_BUFFER
layout(binding = 0) uniform samplerBuffer pixels;
vec4 pixel(ivec2 at) { return texelFetch(pixels, at.y * size.x + at.x); }
#else
layout(binding = 0) uniform sampler2D pixels;
vec4 pixel(ivec2 at) { return texelFetch(pixels, at, 0); }
#endif

vec4 pixel_at(vec2 uv) { return pixel(min(ivec2(vec2(uv.x, 1.0 - uv.y) * vec2(size)), size - 1)); }
