flat in vec4 tint;
out vec4 colour;

void main() {
    vec2 offset = 2.0 * gl_PointCoord - 1.0;
    colour = vec4(tint.rgb * (0.92 - 0.15 * offset.y), tint.a * (1.0 - smoothstep(0.2, 1.0, dot(offset, offset))));
}
