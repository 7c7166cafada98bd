// A body is added to four pixels of the pyramid level that matches its size on screen, so wide patches cost no more
// than sharp stars. One sweep down the pyramid spreads light for the bloom, and one sweep up sums the levels.
#include "kernels/nbody/splat_rasteriser.hpp"

#include "core/rounding.hpp"
#include "core/srgb.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::nbody {
namespace {

using Level = SplatRasteriser::Level;
using Light = Point<float>;  // red, green, blue, and the optical depth of dust

constexpr float fixed_one = 0x1p20F;
// One body adds no more than this to a pixel, which holds 4096. White is about 30.
constexpr float brightest_splat = 1024;

WARPGLASS_HD Light add_scaled(Light sum, Light light, float weight) {
    return {sum.x + weight * light.x, sum.y + weight * light.y, sum.z + weight * light.z, sum.w + weight * light.w};
}

WARPGLASS_HD int clamp_below(int value, int end) {
    return value < 0 ? 0 : (value < end ? value : end - 1);
}

WARPGLASS_HD std::size_t index_in(const Level& level, int x, int y) {
    return static_cast<std::size_t>(clamp_below(y, level.size.height)) * level.size.width +
           clamp_below(x, level.size.width);
}

WARPGLASS_HD Light decode(SplatRasteriser::Tally tally) {
    const auto half = [](unsigned long long bits) {
        return static_cast<float>(static_cast<unsigned>(bits)) / fixed_one;
    };
    return {half(tally.red_green), half(tally.red_green >> 32), half(tally.blue_dust), half(tally.blue_dust >> 32)};
}

WARPGLASS_HD void add_pair(unsigned long long& sums, float low, float high) {
    const auto fixed = [](float value) -> unsigned long long { return rounded<unsigned>(value * fixed_one); };
    const unsigned long long pair = fixed(low) | fixed(high) << 32;
    if (pair == 0) return;
#ifdef __CUDA_ARCH__
    atomicAdd(&sums, pair);
#else
    __atomic_fetch_add(&sums, pair, __ATOMIC_RELAXED);
#endif
}

struct Splat {
    const Point<float>* points;
    const Appearance* appearances;
    Lens lens;
    std::array<Level, SplatRasteriser::level_count> levels;

    WARPGLASS_HD void operator()(std::size_t i) const {
        const Appearance look = appearances[i];
        if (look.luminosity == 0) return;
        const Point<float> p = points[i];
        const auto along = [p](Point<float> axis) { return axis.x * p.x + axis.y * p.y + axis.z * p.z + axis.w; };
        const float depth = along(lens.forward);
        if (!(depth > 2 * look.radius)) return;
        const float magnification = lens.focal_length / depth;

        const float flux = look.luminosity * magnification * magnification;
        const float width = look.radius * magnification;
        int level = 0;
        float shrink = 1;
        while (level + 1 < SplatRasteriser::level_count && width * shrink > 2) {
            ++level;
            shrink /= 2;
        }
        const float x = (0.5F * levels[0].size.width + along(lens.right) * magnification) * shrink - 0.5F;
        const float y = (0.5F * levels[0].size.height - along(lens.up) * magnification) * shrink - 0.5F;
        deposit(levels[level], x, y, fminf(flux * shrink * shrink, brightest_splat), look);
    }

    WARPGLASS_HD static void deposit(const Level& level, float x, float y, float amount, Appearance look) {
        if (!(x > -1 && y > -1 && x < level.size.width && y < level.size.height)) return;
        const float red = linear(look.red);
        const float green = linear(look.green);
        const float blue = linear(look.blue);
        for (int corner = 0; corner < 4; ++corner) {
            const int column = static_cast<int>(x + 1) - 1 + corner % 2;
            const int row = static_cast<int>(y + 1) - 1 + corner / 2;
            if (column < 0 || row < 0 || column >= level.size.width || row >= level.size.height) continue;
            const float share = amount * fabsf((1 - fabsf(x - column)) * (1 - fabsf(y - row)));
            SplatRasteriser::Tally& tally = level.tallies[index_in(level, column, row)];
            add_pair(tally.red_green, share * red, share * green);
            add_pair(tally.blue_dust, share * blue, share * linear(look.dust));
        }
    }

    WARPGLASS_HD static float linear(std::uint8_t channel) { return channel * channel * (1 / 65025.0F); }
};

// A level's light becomes a blurred copy of everything finer.
struct Spread {
    Level fine, coarse;

    WARPGLASS_HD void operator()(int x, int y) const {
        Light sum{};
        for (int row = -1; row <= 2; ++row) {
            for (int column = -1; column <= 2; ++column) {
                const float weight = (row == 0 || row == 1 ? 3 : 1) * (column == 0 || column == 1 ? 3 : 1) / 64.0F;
                const std::size_t index = index_in(fine, 2 * x + column, 2 * y + row);
                sum = add_scaled(sum, decode(fine.tallies[index]), weight);
                if (fine.light != nullptr) sum = add_scaled(sum, fine.light[index], weight);
            }
        }
        sum.w = 0;  // Dust does not bloom.
        coarse.light[index_in(coarse, x, y)] = sum;
    }
};

// A pixel's own splats and all that is coarser. Leaves the tally empty for the next picture.
WARPGLASS_HD Light collect(const Level& fine, const Level& coarse, int x, int y) {
    Light sum = decode(fine.tallies[index_in(fine, x, y)]);
    fine.tallies[index_in(fine, x, y)] = {};
    if (coarse.light == nullptr) return sum;
    const int other_x = x / 2 + (x % 2 == 0 ? -1 : 1);
    const int other_y = y / 2 + (y % 2 == 0 ? -1 : 1);
    sum = add_scaled(sum, coarse.light[index_in(coarse, x / 2, y / 2)], 9 / 16.0F);
    sum = add_scaled(sum, coarse.light[index_in(coarse, other_x, y / 2)], 3 / 16.0F);
    sum = add_scaled(sum, coarse.light[index_in(coarse, x / 2, other_y)], 3 / 16.0F);
    return add_scaled(sum, coarse.light[index_in(coarse, other_x, other_y)], 1 / 16.0F);
}

struct Merge {
    Level fine, coarse;
    float bloom;

    WARPGLASS_HD void operator()(int x, int y) const {
        Light& light = fine.light[index_in(fine, x, y)];
        light = add_scaled(collect(fine, coarse, x, y), light, bloom);
    }
};

// shaders/nbody/develop.frag has the same dust and curve.
struct Develop {
    Level fine, coarse;
    float exposure;
    ImageView<uchar4> picture;

    WARPGLASS_HD void operator()(int x, int y) const {
        const Light light = collect(fine, coarse, x, y);
        // Dust dims blue most, and some light always lies in front of it.
        const float clear = 1 / (1 + 0.25F * light.w);
        const float clear2 = clear * clear;
        const float red = exposure * light.x * (0.12F + 0.88F * clear2 * clear);
        const float green = exposure * light.y * (0.08F + 0.92F * clear2 * clear2);
        const float blue = exposure * light.z * (0.06F + 0.94F * clear2 * clear2 * clear);
        // As astronomers do, stretch the brightness alone, so that bright regions keep their colour.
        const float brightness = (red + green + blue) / 3 + 1e-9F;
        const float stretched = 0.175F * logf(1 + 17 * brightness);
        const float gain = stretched * sqrtf(stretched) / brightness;
        const float white = stretched * stretched * stretched * stretched * 0.5F;
        const auto channel = [&](float value, float sky) {
            const float shown = encode_srgb_fast(1 - expf(-1.5F * (gain * value + white) - sky));
            return rounded<unsigned char>(255 * shown);
        };
        picture.store(x, y, {channel(red, 0.0002F), channel(green, 0.0003F), channel(blue, 0.0009F), 255});
    }
};

}  // namespace

SplatRasteriser::SplatRasteriser(const Stream& stream, Size size) : stream_(stream) {
    std::size_t pixels = 0;
    for (Level& level : levels_) {
        level.size = size;
        pixels += size.area();
        size = {divide_up(size.width, 2), divide_up(size.height, 2)};
    }
    // The finest level's light goes straight to the picture.
    const std::size_t finest = levels_[0].size.area();
    tallies_ = Array<Tally>(stream, pixels);
    light_ = Array<Light>(stream, pixels - finest);
    std::size_t offset = 0;
    for (Level& level : levels_) {
        level.tallies = tallies_.data() + offset;
        level.light = offset == 0 ? nullptr : light_.data() + (offset - finest);
        offset += level.size.area();
    }
}

void SplatRasteriser::expose(const Point<float>* points, const Appearance* appearances, std::size_t count,
                             const Lens& lens, ImageView<uchar4> picture) {
    constexpr std::array<float, level_count> bloom{0, 0.25F, 0.10F, 0.05F, 0.035F, 0.03F, 0.025F, 0.02F};
    for_each(stream_, count, Splat{points, appearances, lens, levels_});
    for (int level = 1; level < level_count; ++level) {
        for_each(stream_, levels_[level].size, Spread{levels_[level - 1], levels_[level]});
    }
    for (int level = level_count - 1; level > 0; --level) {
        const Level coarse = level + 1 < level_count ? levels_[level + 1] : Level{};
        for_each(stream_, levels_[level].size, Merge{levels_[level], coarse, bloom[level]});
    }
    for_each(stream_, levels_[0].size, Develop{levels_[0], levels_[1], lens.exposure, picture});
}

}  // namespace warpglass::nbody
