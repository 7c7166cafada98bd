in vec4 ink;
in vec2 local;
in vec4 room;
flat in vec3 shape;
out vec4 colour;

layout(binding = 0) uniform sampler2D atlas;

void main() {
    if (any(lessThan(room, vec4(0.0)))) discard;
    float coverage = 1.0;
    if (shape.z == 1.0) {
        float from_line = length(vec2(local.x - clamp(local.x, 0.0, shape.x), local.y));
        coverage = clamp(shape.y + 0.5 - from_line, 0.0, 1.0);
    } else if (shape.z >= 2.0) {
        // Blending works on sRGB values, which would leave light text on a dark ground too thin.
        coverage = pow(texelFetch(atlas, ivec2(local), 0).r, dot(ink.rgb, vec3(1.0)) > 0.9 ? 0.8 : 1.0);
    }
    colour = vec4(ink.rgb, ink.a * coverage);
}
