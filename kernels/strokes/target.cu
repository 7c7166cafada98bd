#include "kernels/strokes/target.hpp"

#include "kernels/for_each_queued.hpp"
#include "warpglass/compute/generate.hpp"

namespace warpglass::strokes {
namespace {

struct PaintStrokes {
    Target target;
    float opacity;
    Backdrop backdrop;

    WARPGLASS_HD uchar4 operator()(int x, int y) const {
        const std::size_t pixel = Size{target.size.width, y}.area() + x;
        const std::uint64_t key = target.keys[pixel];
        float share = static_cast<float>(key >> 56) * (opacity / 255);
        if (target.sums != nullptr && key != 0) {
            const float layers = static_cast<float>(target.sums[pixel]) / 255;
            share = layers <= 1 ? layers * opacity : 1 - std::pow(1 - opacity, layers);
        }
        return to_pixel(mix(backdrop(x, y), from_rgb(static_cast<std::uint32_t>(key)), share));
    }
};

struct WriteStrokes {
    Target target;
    float opacity;

    WARPGLASS_HD std::uint64_t key_at(int x, int y) const {
        return target.keys[Size{target.size.width, clamp(y, 0, target.size.height - 1)}.area() +
                           clamp(x, 0, target.size.width - 1)];
    }
    WARPGLASS_HD static float depth_in(std::uint64_t key) {
        return bits_as<float>(~static_cast<std::uint32_t>(key >> 32) & 0x7fffffff);
    }

    WARPGLASS_HD float2 operator()(int x, int y) const {
        const std::uint64_t key = key_at(x, y);
        if (key == 0) return {0, 0};
        const float depth = depth_in(key);
        int solid = 0, nearer = 0;
        for (int side = 0; side < 4; ++side) {
            const int reach = side % 2 == 0 ? 1 : -1;
            const std::uint64_t other = side < 2 ? key_at(x + reach, y) : key_at(x, y + reach);
            if (other >> 63 == 0) continue;
            ++solid;
            nearer += depth_in(other) < depth * (1 - 12 * target.pixel_angle) ? 1 : 0;
        }
        // Within a tangle, other strokes would show through an edge, and not the background. A stroke darkens where it
        // passes behind another, which shows their order.
        const float coverage = solid == 4 ? 255 : static_cast<float>(key >> 24 & 255);
        const uchar4 colour =
            to_pixel(from_rgb(static_cast<std::uint32_t>(key)) * (1 - 0.14F * static_cast<float>(nearer)));
        return {static_cast<float>(colour.x | colour.y << 8 | colour.z << 16),
                bits_as<float>((bits_as<std::uint32_t>(depth) & ~255U) | to_byte(coverage * opacity))};
    }
};

}  // namespace

void paint(const Stream& stream, const Target& target, float opacity, const ScreenPart& screen) {
    generate(stream, screen, PaintStrokes{target, opacity, screen.backdrop});
}

void write_with_depth(const Stream& stream, const Target& target, float opacity, ImageView<float2> image) {
    generate(stream, image, WriteStrokes{target, opacity});
}

}  // namespace warpglass::strokes
