layout(binding = 0) uniform sampler2D light;
uniform vec2 direction;
in vec2 uv;
out vec4 colour;

void main() {
    // Each read falls between two pixels, and so takes both.
    vec2 pixel = direction / vec2(textureSize(light, 0));
    colour = 0.2 * texture(light, uv);
    const float weights[3] = float[](0.25, 0.11, 0.04);
    for (int i = 0; i < 3; ++i) {
        vec2 offset = (1.4 + 2.0 * float(i)) * pixel;
        colour += weights[i] * (texture(light, uv - offset) + texture(light, uv + offset));
    }
}
