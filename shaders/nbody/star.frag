// A sharp core in a soft glow. Bright stars also show the four spikes of a reflecting telescope.
flat in vec3 tint;
flat in vec4 star;
out vec4 colour;

void main() {
    vec2 offset = gl_FragCoord.xy - star.xy;
    float square = dot(offset, offset);
    float fade = max(1.0 - square / (star.w * star.w), 0.0);
    float spread = 1.0 + 0.9 * square;
    vec2 across = mat2(0.94, 0.34, -0.34, 0.94) * offset;
    float spikes = 0.012 / ((1.0 + 6.0 * min(across.x * across.x, across.y * across.y)) * sqrt(spread));
    vec3 light = tint * (star.z * fade * fade * (1.0 / (spread * spread) + 0.012 / spread + spikes * fade));
    colour = vec4(light / (1.0 + light), 0.0);
}
