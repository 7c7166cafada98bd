in vec3 surface;
out vec4 seen;

void main() {
    seen = vec4(surface, 1.0);
}
