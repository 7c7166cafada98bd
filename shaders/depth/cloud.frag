in vec3 lit;
out vec4 seen;

void main() {
    seen = vec4(lit, 1.0);
}
