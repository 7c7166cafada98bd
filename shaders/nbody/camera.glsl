uniform mat4 view;
uniform vec2 slopes;  // from view space at depth 1 to clip space
uniform vec2 target_size;
uniform float exposure;

const vec4 out_of_sight = vec4(2.0, 2.0, 2.0, 1.0);

// Places the point, and returns the pixels that a unit of length covers there. There is no far plane.
float project(vec3 seen, float nearest) {
    float depth = -seen.z;
    gl_Position = depth > nearest ? vec4(seen.xy * slopes / depth, 0.0, 1.0) : out_of_sight;
    return 0.5 * target_size.y * slopes.y / max(depth, 1e-9);
}

vec2 pixel_position() {
    return (0.5 * gl_Position.xy + 0.5) * target_size;
}
