// Perlin noise, summed over octaves and bent by more of itself. Save this file, and the picture follows.

PARAMETER(float, scale, 1.6, 0.2, 20, "Features across the picture's height.");
PARAMETER(int, octaves, 5, 1, 8, "Layers of finer and fainter noise.");
PARAMETER(float, warp, 2.2, 0, 6, "How far the noise bends itself.");
PARAMETER(float, speed, 0.08, 0, 1, "How fast it changes.");

// Each lattice point holds a random slope. Perlin noise blends the planes of the eight points around p.
__device__ float perlin(float3 p, unsigned seed) {
    const float3 cell{floorf(p.x), floorf(p.y), floorf(p.z)};
    const auto fade = [](float t) { return t * t * t * (t * (6 * t - 15) + 10); };
    const float3 within = p - cell, blend{fade(within.x), fade(within.y), fade(within.z)};
    const auto plane = [&](int i, int j, int k) {
        const int bits = 4096 * random_at(int(cell.x) + i + 7919 * (int(cell.y) + j), int(cell.z) + k, seed);
        const float3 slope = float3{float(bits & 15), float(bits >> 4 & 15), float(bits >> 8)} / 7.5F - 1;
        return dot(slope, within - float3{float(i), float(j), float(k)});
    };
    const auto edge = [&](int j, int k) { return mix(plane(0, j, k), plane(1, j, k), blend.x); };
    return mix(mix(edge(0, 0), edge(1, 0), blend.y), mix(edge(0, 1), edge(1, 1), blend.y), blend.z);
}

__device__ float layered(float3 p, unsigned seed) {
    float sum = 0, weight = 1;
    for (int octave = 0; octave < octaves; ++octave, weight *= 0.45F) {
        sum += weight * perlin(p, seed + octave);
        p = {1.6F * p.x + 1.2F * p.y, 1.6F * p.y - 1.2F * p.x, 1.3F * p.z};  // turned, to hide the lattice
    }
    return sum;
}

__device__ float3 shade(int x, int y, Frame frame) {
    const float3 p{scale * x / frame.height, scale * y / frame.height, speed * frame.time + 0.37F};
    const float3 bend{layered(p, frame.seed + 100), layered(p, frame.seed + 200), 0};
    const float value = layered(p + warp * bend, frame.seed);

    const float3 deep = mix(float3{0.02, 0.03, 0.12}, float3{0.05, 0.62, 0.66}, smoothstep(-0.45F, 0.35F, value));
    const float3 warm = mix(float3{0.85, 0.2, 0.3}, float3{1, 0.85, 0.55}, smoothstep(0, 0.6F, value));
    const float3 colour = mix(deep, warm, smoothstep(0.05F, 0.4F, bend.x + 0.5F * value));
    return colour * (0.45F + 0.55F * smoothstep(-0.4F, 0.2F, value)) + 0.35F * expf(-900 * value * value) * warm;
}

IMAGE(shade);
