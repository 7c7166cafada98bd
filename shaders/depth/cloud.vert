layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 colour;

uniform mat4 view_projection;
uniform vec3 eye;
uniform float point_size;

out vec3 lit;

void main() {
    // A lamp at the viewer shows the normals, and the haze fades into the dark.
    float facing = abs(dot(normal, normalize(eye - position)));
    lit = colour.rgb * (0.45 + 0.65 * facing) * (1.0 - 0.9 * smoothstep(6.0, 18.0, length(position.xz)));
    gl_PointSize = point_size;
    gl_Position = colour.a == 0.0 ? vec4(2.0, 2.0, 2.0, 1.0) : view_projection * vec4(position, 1.0);
}
