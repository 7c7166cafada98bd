// Gray-Scott reaction-diffusion: one chemical feeds on another, and both spread. Hold the button to pour more in.

PARAMETER(float, feed, 0.034, 0.01, 0.08, "How fast the food is replaced.");
PARAMETER(float, decay, 0.0602, 0.04, 0.07, "How fast the eater is removed.");
PARAMETER(float, variety, 0.0035, 0, 0.01, "How much the decay changes from left to right.");

constexpr int columns = 960, rows = 540;

// Two grids of (food, eater): each step reads one and writes the other.
STATE(float2, cells, 2 * columns * rows);

__device__ float2& cell(int step, int x, int y) {
    return cells[(step % 2 * rows + (y + rows) % rows) * columns + (x + columns) % columns];
}

__device__ void react(int x, int y, Frame frame) {
    const auto at = [&](int dx, int dy) { return cell(frame.step, x + dx, y + dy); };
    const float2 here = at(0, 0);
    const float2 spread = 0.2F * (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)) +
                          0.05F * (at(-1, -1) + at(1, -1) + at(-1, 1) + at(1, 1)) - here;
    const float eaten = here.x * here.y * here.y, removal = feed + decay + variety * (2.0F * x / columns - 1);
    float2 next = here + float2{spread.x - eaten + feed * (1 - here.x), 0.5F * spread.y + eaten - removal * here.y};

    const float2 pointer{frame.pointer_x * columns / frame.width, frame.pointer_y * rows / frame.height};
    const float2 drop{0.5, 0.25};
    if (frame.pressed && length(pointer - float2{float(x), float(y)}) < 8) next = drop;
    if (frame.step == 0) next = random_at(x / 10, y / 10, frame.seed) < 0.015F ? drop : float2{1, 0};
    cell(frame.step + 1, x, y) = next;
}

__device__ float3 shade(int x, int y, Frame frame) {
    const auto eater = [&](float u, float v) {
        const int i = floorf(u), j = floorf(v);
        const auto along = [&](int row) {
            return mix(cell(frame.step, i, row).y, cell(frame.step, i + 1, row).y, u - i);
        };
        return mix(along(j), along(j + 1), v - j);
    };
    const float u = float(x) * columns / frame.width, v = float(y) * rows / frame.height;
    const float amount = eater(u, v), slope = eater(u + 0.7F, v + 0.7F) - eater(u - 0.7F, v - 0.7F);
    const float3 coral = mix(float3{0.1, 0.8, 0.7}, float3{1, 0.5, 0.35}, u / columns);
    return mix(float3{0.02, 0.03, 0.09}, coral, smoothstep(0.08F, 0.32F, amount)) * (1 + 4 * slope) +
           8 * slope * fmaxf(slope, 0);
}

STEP(react, columns, rows);
STEPS_PER_FRAME(16);
IMAGE(shade);
