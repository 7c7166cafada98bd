// The choice of back end, and the filters on the CPU.
#include <algorithm>
#include <bit>

#include "kernels/image/weights.hpp"

namespace warpglass::image {
namespace {

// Works on the samples of a row, whatever their channel. Those beside sample i are at `left` and `right`.
template <class Sample>
WARPGLASS_HD Sample sobel_sample(const Sample* up, const Sample* row, const Sample* down, int left, int i, int right) {
    const auto across =
        static_cast<float>((up[right] - up[left]) + 2 * (row[right] - row[left]) + (down[right] - down[left]));
    const auto along = static_cast<float>((down[left] - up[left]) + 2 * (down[i] - up[i]) + (down[right] - up[right]));
    if constexpr (sizeof(Sample) == 1) {
        return static_cast<Sample>(std::min(static_cast<int>(std::sqrt(across * across + along * along)) + 2, 1023) /
                                   4);
    } else {
        return edge_strength(across, along);
    }
}

template <class Sample>
WARPGLASS_HD void sobel_samples(const Pixels& from, const Pixels& to, int y) {
    const auto line = [&](const Pixels& pixels, int at) {
        return reinterpret_cast<Sample*>(pixels.row<Sample[4]>(clamp(at, 0, pixels.size.height - 1)));
    };
    const Sample *up = line(from, y - 1), *row = line(from, y), *down = line(from, y + 1);
    Sample* edges = line(to, y);
    const int last = 4 * (from.size.width - 1);
#pragma omp simd
    for (int i = 4; i < last; ++i) edges[i] = sobel_sample(up, row, down, i - 4, i, i + 4);
    for (int i = 0; i < 3; ++i) {
        edges[i] = sobel_sample(up, row, down, i, i, i + std::min(4, last));
        edges[last + i] = sobel_sample(up, row, down, std::max(last - 4, 0) + i, last + i, last + i);
    }
    for (int i = 3; i < last + 4; i += 4) edges[i] = row[i];
}

WARPGLASS_VECTORISED void sobel_row(const Pixels& from, const Pixels& to, int y) {
    from.deep ? sobel_samples<float>(from, to, y) : sobel_samples<std::uint8_t>(from, to, y);
}

// 2^-max(penalty, floor) to five digits, in a form that vectorises. Floats that are not negative order as their bits
// do.
WARPGLASS_HD float power_of_half(float penalty, float floor) {
    constexpr float rounder = 0x1.8p23F;
    const int bits = std::max(__builtin_bit_cast(int, penalty), __builtin_bit_cast(int, floor));
    const float bounded = __builtin_bit_cast(float, std::min(bits, std::bit_cast<int>(100.0F)));
    const float rounded = rounder - bounded;
    const float rest = (rounder - rounded) - bounded;
    const float power = 1 + rest * (0.693124F + rest * (0.240241F + rest * (0.055906F + rest * 0.009583F)));
    return __builtin_bit_cast(float,
                              __builtin_bit_cast(unsigned, power) + (__builtin_bit_cast(unsigned, rounded) << 23));
}

constexpr int tile_width = 64;
constexpr int tile_height = 16;

// The colours lie in planes, and every loop runs along a row of the tile.
template <int Patch>
WARPGLASS_HD void denoise_planes(const Weights& weights, const Pixels& from, const Pixels& to, int left, Rows rows) {
    constexpr int margin = Patch + Filtering::max_radius;
    constexpr int compared = tile_width + (Patch == 0 ? 0 : 16);  // whole vectors
    float planes[3][tile_height + 2 * margin][compared + 2 * margin];
    const int reach = Patch + weights.radius;
    for (int y = -reach; y < rows.count() + reach; ++y) {
        for (int x = -reach; x < compared - Patch + weights.radius; ++x) {
            const Vec3 colour = weights.scaled(from.nearest(left + x, rows.first + y).xyz);
            planes[0][margin + y][margin + x] = colour.x;
            planes[1][margin + y][margin + x] = colour.y;
            planes[2][margin + y][margin + x] = colour.z;
        }
    }

    alignas(64) float sums[4][tile_height][tile_width]{};
    alignas(64) float squares[tile_height + 2 * Patch][compared];
    alignas(64) float columns[tile_height][compared];
    const float floor = weights.floor;
    for (int dy = -weights.radius; dy <= weights.radius; ++dy) {
        for (int dx = -weights.radius; dx <= weights.radius; ++dx) {
            const float distance = weights.falloff * static_cast<float>(dx * dx + dy * dy);
            for (int y = 0; y < rows.count() + 2 * Patch; ++y) {
                const int row = margin - Patch + y;
#pragma omp simd
                for (int x = 0; x < compared; ++x) {
                    const int column = margin - Patch + x;
                    const float red = planes[0][row + dy][column + dx] - planes[0][row][column];
                    const float green = planes[1][row + dy][column + dx] - planes[1][row][column];
                    const float blue = planes[2][row + dy][column + dx] - planes[2][row][column];
                    squares[y][x] = distance + red * red + green * green + blue * blue;
                }
            }
            for (int y = 0; Patch > 0 && y < rows.count(); ++y) {
#pragma omp simd
                for (int x = 0; x < compared; ++x) {
                    float sum = squares[y][x];
                    for (int i = 1; i <= 2 * Patch; ++i) sum += squares[y + i][x];
                    columns[y][x] = sum;
                }
            }
            for (int y = 0; y < rows.count(); ++y) {
#pragma omp simd
                for (int x = 0; x < tile_width; ++x) {
                    float penalty = Patch == 0 ? squares[y][x] : columns[y][x];
                    for (int i = 1; i <= 2 * Patch; ++i) penalty += columns[y][x + i];
                    const float weight = power_of_half(penalty, floor);
                    for (int c = 0; c < 3; ++c) sums[c][y][x] += weight * planes[c][margin + y + dy][margin + x + dx];
                    sums[3][y][x] += weight;
                }
            }
        }
    }

    for (int y = 0; y < rows.count(); ++y) {
        for (int x = 0; x < std::min(tile_width, from.size.width - left); ++x) {
            const Vec3 sum{sums[0][y][x], sums[1][y][x], sums[2][y][x]};
            to.store(left + x, rows.first + y, weights.result(from.load(left + x, rows.first + y), sum, sums[3][y][x]));
        }
    }
}

WARPGLASS_VECTORISED void denoise_tile(Filtering filtering, Pixels from, Pixels to, int left, Rows rows) {
    if (filtering.kind == FilterKind::nlm) {
        denoise_planes<Filtering::patch_radius>(Weights(filtering), from, to, left, rows);
    } else {
        denoise_planes<0>(Weights(filtering), from, to, left, rows);
    }
}

}  // namespace

void apply_filter([[maybe_unused]] const Stream& stream, const Filtering& filtering, const Pixels& from,
                  const Pixels& to, Rows rows) {
    const bool sobel = filtering.kind == FilterKind::sobel;
#if WARPGLASS_HAS_CUDA
    if (stream.is_cuda()) {
        const DeviceScope scope(stream.device());
        return sobel ? sobel_cuda(stream, from, to, rows) : denoise_cuda(stream, filtering, from, to, rows);
    }
#endif
    if (sobel) {
#pragma omp parallel for
        for (int y = rows.first; y < rows.end; ++y) sobel_row(from, to, y);
        return;
    }
#pragma omp parallel for collapse(2) schedule(dynamic)
    for (int top = rows.first; top < rows.end; top += tile_height) {
        for (int left = 0; left < from.size.width; left += tile_width)
            denoise_tile(filtering, from, to, left, {top, std::min(top + tile_height, rows.end)});
    }
}

}  // namespace warpglass::image
