// Where a shaken pendulum is stable. Each pixel solves Mathieu's equation
//     x'' + damping x' + (a - 2 q cos 2t) x = 0
// over one period, with a across and q up. Blue is stable; the warm tongues grow without bound.

PARAMETER(float, reach, 18, 2, 60, "The largest a.");
PARAMETER(float, damping, 0.02, 0, 1, "Friction, which lifts the tongues off the axis.");
PARAMETER(int, steps, 48, 16, 512, "Integration steps in one period.");

constexpr float pi = 3.14159265F;

// Half the trace of the matrix that carries (x, x') over a period, once the damping is factored out.
__device__ float half_trace(float a, float q) {
    const float dt = pi / steps, stiffness = a - damping * damping / 4;
    const auto pull = [&](float t) { return 2 * q * __cosf(2 * t) - stiffness; };
    float2 x{1, 0}, v{0, 1};  // two independent solutions, side by side
    for (int step = 0; step < steps; ++step) {
        // Runge-Kutta-Nystrom, of fourth order.
        const float t = step * dt;
        const float2 k1 = pull(t) * x;
        const float2 k2 = pull(t + dt / 2) * (x + dt / 2 * v + dt * dt / 8 * k1);
        const float2 k3 = pull(t + dt) * (x + dt * v + dt * dt / 2 * k2);
        x += dt * v + dt * dt / 6 * (k1 + 2 * k2);
        v += dt / 6 * (k1 + 4 * k2 + k3);
    }
    return (x.x + v.y) / 2;
}

__device__ float3 shade(int x, int y, Frame frame) {
    const float a = reach * (1.3F * x / frame.width - 0.3F), q = 0.6F * reach * (1 - (y + 0.5F) / frame.height);
    const float trace = half_trace(a, q);
    const float growth = acoshf(fmaxf(fabsf(trace), 1)) / pi - damping / 2;
    if (growth <= 0) {
        const float beat = acosf(clamp(trace, -1, 1)) / pi;
        return mix(float3{0.03, 0.16, 0.4}, float3{0.25, 0.85, 0.85}, beat);
    }
    const float3 heat = mix(float3{1, 0.85, 0.45}, float3{0.75, 0.12, 0.3}, smoothstep(0, 0.7F, growth));
    const float contours = 0.92F + 0.08F * cosf(50 * growth - 2 * frame.time);
    return heat * expf(-1.1F * growth * growth) * contours;
}

IMAGE(shade);
