// A mask of rounded squares, one to a cell.
in vec2 uv;
out vec4 colour;

uniform vec2 origin;  // in cells
uniform vec2 extent;
uniform float zoom;  // pixels to a cell

const float half_side = 0.46;
const float corner = 0.16;

void main() {
    vec2 from_centre = abs(fract(origin + vec2(uv.x, 1.0 - uv.y) * extent) - 0.5);
    float outside = length(max(from_centre - (half_side - corner), 0.0)) - corner;
    colour = vec4(mix(1.0, 0.35, clamp(outside * zoom + 0.5, 0.0, 1.0)));
}
