// The Mandelbulb, by ray marching. A ray stops when it is within a pixel's width of the surface, and the fractal is
// iterated only as deep as that width can show: the level of detail. Hold the button to fly closer.

PARAMETER(float, power, 8, 2, 12, "The exponent of the iteration.");
PARAMETER(float, distance, 2.9, 1.25, 8, "From the camera to the centre.");
PARAMETER(float, detail, 1, 0.02, 2, "Lower is coarser and faster.");

struct Estimate {
    float gap;   // no surface is nearer than this
    float trap;  // how close the orbit came to the origin, which picks the colour
};

__device__ Estimate estimate(float3 start, float footprint) {
    const int depth = clamp(-0.7F * __log2f(footprint), 2, 12);
    float3 z = start;
    float size = length(z), stretch = 1, trap = size;
    for (int i = 0; i < depth && size < 2; ++i) {
        const float polar = power * acosf(z.y / size), around = power * atan2f(z.z, z.x), grown = __powf(size, power);
        stretch = power * grown / size * stretch + 1;
        z = start + grown * float3{__sinf(polar) * __cosf(around), __cosf(polar), __sinf(polar) * __sinf(around)};
        size = length(z);
        trap = fminf(trap, size);
    }
    return {0.5F * __logf(size) * size / stretch, trap};
}

__device__ float3 light(float3 p, float3 ray, float3 sun, float footprint) {
    const auto gap = [&](float3 offset) { return estimate(p + offset, footprint).gap; };
    const auto [here, trap] = estimate(p, footprint);
    const float3 normal =
        normalize(float3{gap({footprint, 0, 0}), gap({0, footprint, 0}), gap({0, 0, footprint})} - here);
    float shadow = 1;
    for (float t = 0.01F; t < 1 && shadow > 0; t *= 1.35F) shadow = fminf(shadow, __saturatef(14 * gap(t * sun) / t));
    const float open = __saturatef(gap(0.06F * normal) / 0.03F) * smoothstep(0.4F, 1.05F, trap);

    const float3 paint = mix(float3{0.55, 0.08, 0.03}, float3{0.95, 0.72, 0.42}, smoothstep(0.65F, 1, trap));
    const float gloss = __powf(fmaxf(dot(normal, normalize(sun - ray)), 0), 40);
    return paint * (1.3F * shadow * fmaxf(dot(normal, sun), 0) + open * float3{0.1, 0.22, 0.4}) + 0.4F * shadow * gloss;
}

__device__ float3 shade(int x, int y, Frame frame) {
    const float turn = 0.1F * frame.time + 6 * (frame.pointer_x / frame.width - 0.5F);
    const float3 back = normalize(float3{sinf(turn), 0.45F, cosf(turn)});
    const float3 right = normalize(cross({0, 1, 0}, back)), up = cross(back, right);
    const float3 eye = (frame.pressed ? mix(1.2F, distance, 0.2F) : distance) * back;
    const float pixel = 0.9F / frame.height;
    const float3 ray = normalize(pixel * ((x - frame.width / 2.0F) * right + (frame.height / 2.0F - y) * up) - back);

    float3 colour = float3{0.012, 0.025, 0.05} * __powf(dot(ray, -back), 8);
    float t = fmaxf(length(eye) - 1.5F, 0.001F);
    for (int step = 0; step < 200 && t < length(eye) + 1.5F; ++step) {
        const float footprint = t * pixel / detail, gap = estimate(eye + t * ray, footprint).gap;
        if (gap < footprint / 2) {
            colour = light(eye + t * ray, ray, normalize(up + 0.6F * back - 0.9F * right), footprint);
            break;
        }
        t += fminf(gap, 0.3F);
    }
    return {sqrtf(colour.x), sqrtf(colour.y), sqrtf(colour.z)};
}

IMAGE(shade);
