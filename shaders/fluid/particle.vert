layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour;
flat out vec4 tint;

uniform mat4 view_projection;
uniform float diameter;  // in pixels, at a distance of 1

void main() {
    // Outside the view, a point is dropped before it reaches the rasteriser.
    gl_Position = colour.a > 0.0 ? view_projection * vec4(position, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
    float size = diameter / gl_Position.w;
    gl_PointSize = clamp(size, 1.5, 128.0);
    tint = vec4(colour.rgb, colour.a * min(size * size / 2.25, 1.0));
}
