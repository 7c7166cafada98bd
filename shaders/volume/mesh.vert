layout(location = 0) in vec3 position;
layout(location = 1) in vec4 lit_colour;
out vec4 shade;

uniform mat4 view_projection;

void main() {
    shade = lit_colour;
    gl_Position = view_projection * vec4(position, 1.0);
}
