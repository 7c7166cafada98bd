layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
out vec3 surface;  // the normal's x and z, around the height

uniform mat4 view_projection;

void main() {
    surface = vec3(normal.x, position.y, normal.z);
    gl_Position = view_projection * vec4(position, 1.0);
}
