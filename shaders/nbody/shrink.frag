// The share of the light that blooms, from 4x4 pixels in four filtered reads. Dust does not bloom.
layout(binding = 0) uniform sampler2D light;
in vec2 uv;
out vec4 colour;

void main() {
    vec4 sum = textureOffset(light, uv, ivec2(-1, -1)) + textureOffset(light, uv, ivec2(1, -1)) +
               textureOffset(light, uv, ivec2(-1, 1)) + textureOffset(light, uv, ivec2(1, 1));
    colour = vec4(min(0.1 * sum.rgb, 1000.0), 0.0);
}
