layout(location = 0) in vec3 position;
layout(location = 1) in vec3 height_and_rest;
out vec3 from_eye;
out float height;
out vec2 rest;

uniform mat4 projection;

void main() {
    from_eye = position;
    height = height_and_rest.x;
    rest = height_and_rest.yz;
    gl_Position = projection * vec4(position, 1.0);
}
