layout(location = 0) in vec4 position_and_tone;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 vertex_colour;

uniform mat4 view;
uniform mat4 projection;

out vec3 place;
centroid out vec3 normal;
centroid out vec4 own_colour;
centroid out float tone;

void main() {
    place = (view * vec4(position_and_tone.xyz, 1.0)).xyz;
    normal = mat3(view) * vertex_normal;
    own_colour = vertex_colour;
    tone = position_and_tone.w;
    gl_Position = projection * vec4(place, 1.0);
}
