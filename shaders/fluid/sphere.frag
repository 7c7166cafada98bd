flat in vec4 tint;
out vec4 colour;

uniform vec3 to_lamp;  // as the camera sees it

void main() {
    vec2 offset = vec2(2.0, -2.0) * (gl_PointCoord - 0.5);
    float squared = dot(offset, offset);
    if (squared > 1.0) discard;
    vec3 normal = vec3(offset, sqrt(1.0 - squared));
    float diffuse = 0.55 + 0.25 * normal.z + 0.35 * dot(normal, to_lamp);
    float glint = pow(max(dot(normal, normalize(to_lamp + vec3(0.0, 0.0, 1.0))), 0.0), 24.0);
    colour = vec4(tint.rgb * (diffuse + 0.2) + 0.5 * glint * tint.b, 1.0);
}
