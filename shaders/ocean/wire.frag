in vec3 from_eye;
out vec4 colour;

uniform float reach;

// The lines fade with distance, where they would merge into a sheet.
void main() {
    colour = vec4(0.6, 1.0, 0.9, 0.7 / (1.0 + dot(from_eye, from_eye) / (reach * reach)));
}
