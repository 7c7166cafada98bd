// A fractal flame. Points hop between a few curved maps, and the state counts where they land, so the picture
// sharpens for as long as nothing changes.

PARAMETER(float, twist, 0.62, -3.2, 3.2, "Turns the main spiral.");
PARAMETER(float, swirl, 0.9, 0, 4, "Curls the wisps.");
PARAMETER(int, arms, 5, 1, 12, "Rotational symmetry.");
PARAMETER(float, exposure, 1, 0.1, 10, "Brightness.");

constexpr int side = 1280, walkers = 1 << 16, hops = 64, settling = 16;
constexpr float radius = 1.65F;

// Sums of whole numbers come out the same in any order, so every run gives the same picture.
struct Bin {
    unsigned long long red, green, blue;
};
STATE(Bin, bins, side* side);

__device__ float2 turned(float2 p, float angle) {
    return {p.x * __cosf(angle) - p.y * __sinf(angle), p.x * __sinf(angle) + p.y * __cosf(angle)};
}

__device__ void scatter(int walker, int, Frame frame) {
    if (frame.age == 0) {
        for (int bin = walker; bin < side * side; bin += walkers) bins[bin] = {};
        return;
    }
    float2 p{random_at(walker, frame.step, frame.seed), random_at(frame.step, walker, frame.seed)};
    float3 colour{};
    for (int hop = 0; hop < hops; ++hop) {
        const float choice = random_at(walker * hops + hop, frame.step, frame.seed);
        if (choice < 0.72F) {
            p = 0.88F * turned(p, twist) + float2{0.16, 0.02};
            colour = mix(colour, float3{0.1, 0.45, 1}, 0.16F);
        } else if (choice < 0.86F) {
            p = 0.33F * turned(p, swirl * dot(p, p)) + float2{1.05, 0.35};
            colour = mix(colour, float3{1, 0.42, 0.08}, 0.85F);
        } else {
            p = turned(p, 6.2831853F / arms * floorf(arms * (choice - 0.86F) / 0.14F));
        }
        const float2 place = (p / radius + 1) * (side / 2);
        if (hop < settling || fminf(place.x, place.y) < 0 || fmaxf(place.x, place.y) >= side) continue;
        Bin& bin = bins[int(place.y) * side + int(place.x)];
        atomicAdd(&bin.red, 255 * colour.x);
        atomicAdd(&bin.green, 255 * colour.y);
        atomicAdd(&bin.blue, 255 * colour.z);
    }
}

__device__ float3 shade(int x, int y, Frame frame) {
    const int column = side / 2 + (x - frame.width / 2) * side / frame.height, row = y * side / frame.height;
    if (column < 0 || column >= side) return {};
    const Bin bin = bins[row * side + column];
    const float3 light = float3{float(bin.red), float(bin.green), float(bin.blue)} / (255.0F * max(frame.age, 1));
    // On a logarithmic scale, both the wisps and the knots show.
    const float density = light.x + light.y + light.z + 1e-9F, level = 0.25F * exposure * log1pf(2 * density);
    return 1.9F * level * light / density + 0.3F * level * level * level;
}

STEP(scatter, walkers, 1);
IMAGE(shade);
