// Sobel is bound by memory. A thread takes 16 bytes, which is four pixels of bytes or one of floats, from each row of a
// short strip, and makes each row's sums once. The pixels on either side come from the cache.
#include "kernels/image/weights.hpp"
#include "warpglass/compute/cuda_check.hpp"

namespace warpglass::image {
namespace {

constexpr int strip_threads = 64;

// Conversions run at an eighth of the speed of arithmetic, so bytes are moved into and out of a float's mantissa.
struct BytePixel {
    static constexpr int per_thread = Pixels::group;
    static constexpr int strip_rows = 6;
    unsigned bits;

    // Each is 32768 too large, which cancels in a gradient.
    __device__ Vec3 colour() const {
        const auto channel = [this](unsigned index) {
            return __uint_as_float(__byte_perm(bits, 0x47000000, 0x7404 | index << 4));
        };
        return {channel(0), channel(1), channel(2)};
    }

    __device__ BytePixel with_edges(Vec3 across, Vec3 down) const {
        const auto strength = [](float x, float y) {
            float length;
            asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(length) : "f"(x * x + y * y));
            return __float_as_uint(fminf(length, 4 * 255) * 0.25F + 0x1p23F);
        };
        const unsigned red_green = __byte_perm(strength(across.x, down.x), strength(across.y, down.y), 0x40);
        const unsigned blue_alpha = __byte_perm(strength(across.z, down.z), bits, 0x70);
        return {__byte_perm(red_green, blue_alpha, 0x5410)};
    }
};

struct FloatPixel {
    static constexpr int per_thread = 1;
    static constexpr int strip_rows = 3;
    Vec4 value;

    __device__ Vec3 colour() const { return value.xyz; }
    __device__ FloatPixel with_edges(Vec3 across, Vec3 down) const {
        return {{{edge_strength(across.x, down.x), edge_strength(across.y, down.y), edge_strength(across.z, down.z)},
                 value.w}};
    }
};

template <class Pixel>
struct alignas(16) Group {
    Pixel pixels[Pixel::per_thread];
};

template <class Pixel>
__global__ void __launch_bounds__(strip_threads) sobel_strips(Pixels from, Pixels to, Rows rows) {
    constexpr int count = Pixel::per_thread;
    constexpr int strip_rows = Pixel::strip_rows;
    const int x = (blockIdx.x * strip_threads + threadIdx.x) * count;
    const int top = rows.first + blockIdx.y * strip_rows;
    const int last = from.size.width - 1;
    if (x > last) return;

    // All loads come first, so that they are in flight together.
    Pixel strip[strip_rows + 2][count + 2];
#pragma unroll
    for (int row = 0; row < strip_rows + 2; ++row) {
        const Pixel* line = from.row<Pixel>(clamp(top + row - 1, 0, from.size.height - 1));
        const Group<Pixel> group = *reinterpret_cast<const Group<Pixel>*>(line + x);
        strip[row][0] = line[max(x - 1, 0)];
        strip[row][count + 1] = line[min(x + count, last)];
#pragma unroll
        for (int i = 0; i < count; ++i) strip[row][i + 1] = i > 0 && x + i > last ? strip[row][i] : group.pixels[i];
    }

#pragma unroll
    for (int row = 1; row <= strip_rows; ++row) {
        Group<Pixel> edges;
#pragma unroll
        for (int i = 1; i <= count; ++i) {
            const auto slope = [&](int at) { return strip[at][i + 1].colour() - strip[at][i - 1].colour(); };
            const auto sum = [&](int at) {
                return strip[at][i].colour() * 2 + strip[at][i - 1].colour() + strip[at][i + 1].colour();
            };
            edges.pixels[i - 1] =
                strip[row][i].with_edges(slope(row) * 2 + slope(row - 1) + slope(row + 1), sum(row + 1) - sum(row - 1));
        }
        const int y = top + row - 1;
        if (y < rows.end) *reinterpret_cast<Group<Pixel>*>(to.row<Pixel>(y) + x) = edges;
    }
}

template <class Pixel>
void launch_sobel(const Stream& stream, const Pixels& from, const Pixels& to, Rows rows) {
    const dim3 blocks(divide_up(from.size.width, strip_threads * Pixel::per_thread),
                      divide_up(rows.count(), Pixel::strip_rows));
    sobel_strips<Pixel><<<blocks, strip_threads, 0, stream.handle()>>>(from, to, rows);
    check_launch("sobel_strips");
}

}  // namespace

void sobel_cuda(const Stream& stream, const Pixels& from, const Pixels& to, Rows rows) {
    (from.deep ? launch_sobel<FloatPixel> : launch_sobel<BytePixel>)(stream, from, to, rows);
}

}  // namespace warpglass::image
