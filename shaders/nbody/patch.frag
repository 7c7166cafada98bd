flat in vec4 light;
flat in vec3 centre_and_inverse_reach;
out vec4 colour;

void main() {
    vec2 offset = (gl_FragCoord.xy - centre_and_inverse_reach.xy) * centre_and_inverse_reach.z;
    float inside = max(1.0 - dot(offset, offset), 0.0);
    colour = light * (inside * inside);
}
