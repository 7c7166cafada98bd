// One quad for each of an Overlay's shapes.
layout(location = 0) in vec4 ends;
layout(location = 1) in vec4 first_ink;
layout(location = 2) in vec4 second_ink;
layout(location = 3) in vec3 detail;  // z is 0 for a rectangle, 1 for a line, 2 for a glyph and 3 for a turned one
layout(location = 4) in vec4 area;    // that it lies in, and that its ends are measured from

uniform vec2 picture;

out vec4 ink;
out vec2 local;  // a texel of the atlas, or the way along and across a line
out vec4 room;  // from each edge of the area
flat out vec3 shape;  // a line's length and radius, then the form

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 position = mix(ends.xy, ends.zw, corner);
    vec2 within = position - ends.xy;
    local = detail.xy + (detail.z == 3.0 ? vec2(-within.y, within.x) : within);
    shape = vec3(distance(ends.xy, ends.zw), detail.x, detail.z);
    if (detail.z == 1.0) {
        vec2 along = shape.x > 0.0 ? (ends.zw - ends.xy) / shape.x : vec2(1.0, 0.0);
        local = (corner * 2.0 - 1.0) * (detail.x + 1.0) + vec2(corner.x * shape.x, 0.0);
        position = ends.xy + along * local.x + vec2(-along.y, along.x) * local.y;
    }
    ink = mix(first_ink, second_ink, corner.y);
    position += area.xy;
    room = vec4(position - area.xy, area.zw - position);
    gl_Position = vec4((position / picture * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
