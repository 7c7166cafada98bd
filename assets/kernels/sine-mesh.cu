// A grid whose heights are sine waves. Save this file, and the picture follows.

PARAMETER(float, frequency, 7, 0, 30, "Radians across one unit.");
PARAMETER(float, height, 0.16, 0, 0.6, "Of the crests.");
PARAMETER(float, rings, 0.4, 0, 1, "Blends crossing waves into circular ones.");

constexpr int side = 384;

__device__ Vertex place(int column, int row, Frame frame) {
    const float x = 2.0F * column / (side - 1) - 1, z = 2.0F * row / (side - 1) - 1;
    const float crossing = sinf(frequency * x + frame.time) * cosf(frequency * z + frame.time);
    const float circular = cosf(2 * frequency * hypotf(x, z) - 3 * frame.time);
    const float wave = mix(crossing, circular, rings);

    const float3 trough{0.1, 0.15, 0.55}, level{0.15, 0.75, 0.75}, crest{1, 0.8, 0.45};
    return {{x, height * wave + 0.15F, z}, wave < 0 ? mix(level, trough, -wave) : mix(level, crest, wave)};
}

MESH(place, side, side);
