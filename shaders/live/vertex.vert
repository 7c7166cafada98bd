struct Vertex {
    vec3 position;
    uint colour;
};

layout(std430, binding = 0) readonly buffer Vertices {
    Vertex vertices[];
};

uniform mat4 view_projection;
out vec3 colour;

#ifdef MESH
uniform ivec2 grid;
out vec3 position;
out vec3 normal;

Vertex at(ivec2 place) {
    place = clamp(place, ivec2(0), grid - 1);
    return vertices[place.y * grid.x + place.x];
}
#endif

void main() {
#ifdef MESH
    // One strip for each row of the grid.
    ivec2 place = ivec2(gl_VertexID / 2, gl_InstanceID + gl_VertexID % 2);
    Vertex vertex = at(place);
    position = vertex.position;
    normal = cross(at(place + ivec2(0, 1)).position - at(place - ivec2(0, 1)).position,
                   at(place + ivec2(1, 0)).position - at(place - ivec2(1, 0)).position);
#else
    Vertex vertex = vertices[gl_VertexID];
#endif
    colour = unpackUnorm4x8(vertex.colour).rgb;
    gl_Position = view_projection * vec4(vertex.position, 1.0);
}
