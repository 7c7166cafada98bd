// Each shape is a grid of cells, drawn as one strip with a repeated vertex at both ends of each row.
uniform mat4 view_projection;
uniform vec3 eye;
uniform float time;
uniform int seed;
uniform int columns;
uniform int shape;
uniform ivec2 cells;

out vec3 position;
out vec3 normal;  // zero where the faces are flat
out vec3 paint;
out float depth;

const float turn = 6.2831853;
const vec3 centre = vec3(0.0, 3.0, 0.0);

void ball(vec2 uv) {
    float polar = 0.5 * turn * uv.y;
    normal = vec3(sin(polar) * sin(turn * uv.x), -cos(polar), sin(polar) * cos(turn * uv.x));
    position = centre + normal;
    paint = vec3(0.85, 0.04, 0.03);
}

vec3 knot_curve(float t) {
    float around = 2.0 * t + 0.3 * time;
    float radius = 2.05 + 0.6 * cos(5.0 * t);
    vec3 point = vec3(radius * cos(around), 0.45 * sin(5.0 * t), radius * sin(around));
    float tilt = 0.6 + 0.1 * sin(0.4 * time);
    return vec3(point.x, mat2(cos(tilt), sin(tilt), -sin(tilt), cos(tilt)) * point.yz);
}

void knot(vec2 uv) {
    vec3 point = knot_curve(turn * uv.y);
    vec3 along = normalize(knot_curve(turn * uv.y + 0.01) - point);
    vec3 side = normalize(cross(along, point));
    normal = cos(turn * uv.x) * side + sin(turn * uv.x) * cross(along, side);
    position = centre + point + 0.2 * normal;
    paint = vec3(1.0, 0.52, 0.07);
}

// Rings from the foot, by the bevel, to the middle of the top. They stand on a hexagonal lattice.
void column(ivec2 corner) {
    ivec2 cell = ivec2(gl_InstanceID % columns, gl_InstanceID / columns);
    // Nearest first, so that the depth test spares the shading of what is hidden.
    if (abs(eye.x) > abs(eye.z)) cell = cell.yx;
    cell = mix(cell, columns - 1 - cell, greaterThan(eye.xz, vec2(0.0)));
    float spacing = 44.0 / float(columns);
    vec2 foot = spacing * (vec2(cell) - 0.5 * float(columns) + vec2(0.5 * float(cell.y % 2), 0.0)) * vec2(1.0, 0.866);
    float out_from_middle = length(foot);
    if (out_from_middle > 20.0) {  // lost in the haze
        position = normal = paint = vec3(0.0);
        return;
    }
    uint bits = (uint(cell.y * columns + cell.x) + 0x9e3779b9u * uint(seed)) * 0x85ebca77u;
    float chance = float(((bits ^ bits >> 15) * 0xc2b2ae3du) >> 8) / 16777216.0;
    float wave = sin(0.75 * out_from_middle - 0.8 * time) + 0.5 * sin(0.4 * foot.x + 0.5 * foot.y + 0.5 * time);
    float top = 0.6 * wave + 0.55 * chance - 0.6 + 0.004 * out_from_middle * out_from_middle;
    float radius = 0.555 * spacing * (corner.y < 2 ? 1.0 : corner.y == 2 ? 0.88 : 0.0);
    float height = corner.y == 0 ? top - 0.7 - spacing : corner.y == 1 ? top - 0.06 * spacing : top;
    float angle = turn * float(corner.x) / 6.0;
    position = vec3(foot.x + radius * sin(angle), height, foot.y + radius * cos(angle));
    normal = vec3(0.0);
    float crest = smoothstep(-1.4, 1.5, wave + 0.6 * chance - 0.3);
    paint = pow(vec3(0.01, 0.16, 0.27), vec3(1.0 - crest)) * vec3(1.0, 0.97, 0.9);
    if (chance > 0.975) paint = vec3(0.95, 0.3, 0.12);
}

void main() {
    int row_length = 2 * cells.x + 4;
    int in_row = clamp(gl_VertexID % row_length - 1, 0, row_length - 3);
    ivec2 corner = ivec2(in_row / 2, gl_VertexID / row_length + in_row % 2);
    if (shape == 0) ball(vec2(corner) / vec2(cells));
    if (shape == 1) knot(vec2(corner) / vec2(cells));
    if (shape == 2) column(corner);
    gl_Position = view_projection * vec4(position, 1.0);
    depth = gl_Position.w;
}
