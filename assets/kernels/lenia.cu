// Bert Chan's Lenia: Life with smooth states, space and time. Each seed settles into Orbium, a creature that swims.
// Click to add one. Those that meet usually perish, and the school is seeded again once a minute.

PARAMETER(float, best, 0.15, 0.1, 0.2, "The surrounding density at which a cell grows fastest.");
PARAMETER(float, tolerance, 0.015, 0.01, 0.03, "How far from that density a cell still grows.");

constexpr int columns = 640, rows = 360, radius = 24;
constexpr int spacing = 120, steps_to_a_school = 3600;

// Two grids of (state, surrounding density): each step reads one and writes the other. The last element remembers the
// button.
STATE(float2, cells, 2 * columns * rows + 2);

__device__ float2& cell(int step, int x, int y) {
    x += x < 0 ? columns : x >= columns ? -columns : 0;
    y += y < 0 ? rows : y >= rows ? -rows : 0;
    return cells[(step % 2 * rows + y) * columns + x];
}

// A spot inside a faint ring, a little ahead of its middle. The offset is in cells.
__device__ float seed(float2 offset, float heading) {
    const float2 ahead{cosf(heading), sinf(heading)}, at = offset / radius, from_spot = at - 0.2F * ahead;
    const float off_ring = (length(at) - 0.75F) / 0.1F;
    return 0.15F * expf(-off_ring * off_ring) * (1 + 0.15F * dot(at, ahead)) +
           0.95F * expf(-dot(from_spot, from_spot) / (0.35F * 0.35F));
}

// The mean of the cells around, weighted by a smooth ring.
__device__ float density_around(int step, int x, int y) {
    float sum = 0, weights = 0;
    for (int dy = 1 - radius; dy < radius; ++dy) {
        for (int dx = 1 - radius; dx < radius; ++dx) {
            const float distance = __fsqrt_rn(dx * dx + dy * dy) / radius,
                        bump = fmaxf(4 * distance * (1 - distance), 0);
            const float weight = bump * bump * bump * bump;
            sum += weight * cell(step, x + dx, y + dy).x;
            weights += weight;
        }
    }
    return sum / weights;
}

__device__ void grow(int x, int y, Frame frame) {
    const float density = density_around(frame.step, x, y), off_best = (density - best) / tolerance;
    float state = cell(frame.step, x, y).x + 0.1F * (2 * expf(-off_best * off_best / 2) - 1);

    const auto was_pressed = [](int step) -> float& { return cells[2 * columns * rows + step % 2].x; };
    const float2 here{float(x), float(y)},
        pointer{frame.pointer_x * columns / frame.width, frame.pointer_y * rows / frame.height};
    if (frame.pressed && was_pressed(frame.step) == 0) state = fmaxf(state, seed(here - pointer, frame.step));
    if (x == 0 && y == 0) was_pressed(frame.step + 1) = frame.pressed;
    if (frame.step % steps_to_a_school == 0) {
        const int column = x / (columns / 4), shifted = (y + column % 2 * spacing / 2) % spacing;
        state = seed(float2{x % (columns / 4) - columns / 8.0F, shifted - spacing / 2.0F}, 0.5F);
    }
    cell(frame.step + 1, x, y) = {clamp(state, 0.0F, 1.0F), density};
}

__device__ float3 shade(int x, int y, Frame frame) {
    const float u = float(x) * columns / frame.width, v = float(y) * rows / frame.height;
    const int i = u, j = v;
    const auto along = [&](int row) { return mix(cell(frame.step, i, row), cell(frame.step, i + 1, row), u - i); };
    const float2 here = mix(along(j), along(j + 1), v - j);
    const float3 water = float3{0.01, 0.02, 0.06} + here.y * float3{0.3, 0.5, 2.2};
    const float3 body = mix(float3{0.1, 0.75, 0.8}, float3{1, 0.85, 0.45}, smoothstep(0.35F, 1.0F, here.x));
    return mix(water, body, smoothstep(0.0F, 0.45F, here.x));
}

STEP(grow, columns, rows);
IMAGE(shade);
