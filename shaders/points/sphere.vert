// One square for each instance, which faces the camera.
layout(location = 0) in vec3 centre;
layout(location = 1) in vec4 sphere_colour;

uniform mat4 view;
uniform mat4 projection;
uniform float radius;
uniform float picture_height;

out vec2 offset;  // from the middle, in radii
flat out vec4 middle_and_radius;
flat out vec3 own_colour;

void main() {
    vec3 middle = (view * vec4(centre, 1.0)).xyz;
    float pixel = 2.0 * (projection * vec4(middle, 1.0)).w / (projection[1][1] * picture_height);
    // A far sphere keeps about a pixel, or it would flicker.
    float shown = max(radius, 0.8 * pixel);
    offset = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * (1.0 + pixel / shown);
    middle_and_radius = vec4(middle, shown);
    own_colour = sphere_colour.rgb;
    gl_Position = sphere_colour.a > 0.0 ? projection * vec4(middle + vec3(offset, 1.0) * shown, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
