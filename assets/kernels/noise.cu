// Perlin noise, summed over octaves and bent by more of itself. Save this file, and the picture follows.

PARAMETER(float, scale, 1.3, 0.2, 20, "Features across the picture's height.");
PARAMETER(int, octaves, 4, 1, 8, "Layers of finer and fainter noise.");
PARAMETER(float, warp, 3, 0, 6, "How far the noise bends itself.");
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
    const auto height = [&](float3 offset) { return layered(p + warp * bend + offset, frame.seed); };
    const float value = height({}), slope = (height({0.03, 0.03, 0}) - value) / 0.03F;

    const float3 cool = mix(float3{0.01, 0.04, 0.14}, float3{0.15, 0.7, 0.8}, smoothstep(-0.5F, 0.6F, value));
    const float3 warm = mix(float3{0.35, 0.03, 0.15}, float3{1, 0.75, 0.4}, smoothstep(-0.4F, 0.45F, value));
    return mix(cool, warm, smoothstep(-0.1F, 0.35F, bend.x)) * (1 + 0.25F * slope) + 0.03F * slope * fmaxf(slope, 0);
}

IMAGE(shade);
