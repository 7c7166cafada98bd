// A million points that drift along Thomas's cyclically symmetric attractor. Their places persist in the state.

PARAMETER(float, friction, 0.19, 0.05, 0.33, "Below about 0.208 the motion is chaotic.");
PARAMETER(float, glow, 0.07, 0.01, 1, "The light of one point. Points add up.");

constexpr int count = 1 << 20;

STATE(float3, places, count);

__device__ float3 velocity(float3 p) {
    return float3{sinf(p.y), sinf(p.z), sinf(p.x)} - friction * p;
}

__device__ void drift(int index, int, Frame frame) {
    constexpr float dt = 0.06F;
    float3& p = places[index];
    const auto anywhere = [&](int axis) { return 8 * random_at(index, axis, frame.seed) - 4; };
    if (frame.step == 0) p = {anywhere(0), anywhere(1), anywhere(2)};
    p += dt * velocity(p + dt / 2 * velocity(p));
}

__device__ Vertex place(int index, Frame) {
    const float speed = length(velocity(places[index]));
    return {places[index] / 4.5F,
            glow * mix(float3{0.15, 0.45, 1}, float3{1, 0.5, 0.15}, smoothstep(0.3F, 1.1F, speed))};
}

STEP(drift, count, 1);
POINTS(place, count);
