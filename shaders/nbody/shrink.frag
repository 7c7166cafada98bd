// The mean of 4x4 pixels, from four filtered reads.
layout(binding = 0) uniform sampler2D light;
in vec2 uv;
out vec4 colour;

void main() {
    vec4 sum = textureOffset(light, uv, ivec2(-1, -1)) + textureOffset(light, uv, ivec2(1, -1)) +
               textureOffset(light, uv, ivec2(-1, 1)) + textureOffset(light, uv, ivec2(1, 1));
    colour = min(0.25 * sum, 1000.0);
}
