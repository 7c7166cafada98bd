// Three passes: how far the land is behind each pixel above the water, the colour there, and then the whole picture,
// in which the lake mirrors those colours.
#include "kernels/image/landscape.hpp"
#include "kernels/kernel_base.hpp"

#include "core/random.hpp"
#include "core/srgb.hpp"
#include "kernels/field/sampling.hpp"
#include "kernels/for_each_reporting.hpp"
#include "kernels/image/scenery.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::image {
namespace {

// Rows count up from the water line.
struct Outlook {
    Scenery scenery;
    float pixel;
    Pixels above;  // the colour, and in alpha the distance, or 0 for the sky

    WARPGLASS_HD float u(int x) const {
        return (static_cast<float>(x) - 0.5F * static_cast<float>(above.size.width - 1)) * pixel;
    }
    WARPGLASS_HD float v(int row) const { return (static_cast<float>(row) + 0.5F) * pixel; }
};
static_assert(ends_without_padding<Outlook>);

// All rays of a column pass over the same ground, so one walk away from the eye serves them all.
struct WalkColumn : Outlook {
    WARPGLASS_HD void operator()(std::size_t column) const {
        const int x = static_cast<int>(column);
        const float stride = 1 + clamp(3 * pixel, 0.003F, 0.05F);
        int row = 0;
        float last_slope = 0;
        for (float z = Scenery::shore; z < Scenery::farthest; z *= stride) {
            const float slope = scenery.height(u(x) * z, z, 7) / z;
            for (; row < above.size.height && v(row) < slope; ++row)
                above.store(x, row, {{}, mix(z, z / stride, (slope - v(row)) / (slope - last_slope))});
            last_slope = slope;
        }
    }
};

struct ShadeOutlook : Outlook {
    WARPGLASS_HD void operator()(int x, int row) const {
        const float z = above.load(x, row).w;
        const Vec3 far = z > 0 ? scenery.land(u(x), v(row), z) : scenery.sky(u(x), v(row));
        above.store(x, row, {scenery.with_shore(far, u(x), v(row), pixel), z});
    }
};

struct Photograph : Outlook {
    Pixels picture;
    std::uint64_t seed;
    float noise;

    WARPGLASS_HD void operator()(int x, int y) const {
        const int row = above.size.height - 1 - y;
        const Vec3 light = row >= 0 ? seen(u(x) + 0.3F * pixel, v(row) + 0.3F * pixel) : lake(u(x), -v(row));
        const std::uint64_t first = 3 * (static_cast<std::uint64_t>(y) * picture.size.width + x);
        picture.store(x, y, {{exposed(light.x, first), exposed(light.y, first + 1), exposed(light.z, first + 2)}, 255});
    }

    WARPGLASS_HD Vec3 seen(float across, float up) const {
        return field::bilinear(above, max(across / pixel + 0.5F * static_cast<float>(above.size.width), 0),
                               max(up / pixel, 0))
            .xyz;
    }

    // Ripples bend the reflection and draw it out downwards. Water mirrors less where it is seen more steeply.
    WARPGLASS_HD Vec3 lake(float across, float down) const {
        const float distance = 1 / (down + 0.035F);
        const float ripple = scenery.billows(across * distance * 2.2F, distance * 17, 3);
        const float up = down * (1 + 0.075F * ripple), blur = 0.0004F + 0.008F * down;
        across += 0.02F * down * ripple;
        const Vec3 mirrored = (seen(across, up - blur) + seen(across, up) + seen(across, up + blur)) * (1.0F / 3);
        const float steepness = smoothstep(-0.1F, 0.42F, down + 0.05F * ripple);
        return mix(mirrored * Vec3{0.8F, 0.86F, 0.92F}, Vec3{0.004F, 0.03F, 0.06F}, 0.66F * steepness);
    }

    // The sum of four uniform numbers is nearly normal.
    WARPGLASS_HD float exposed(float light, std::uint64_t sample) const {
        const std::uint64_t bits = random_bits(seed, sample);
        const auto sum =
            static_cast<int>((bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48));
        return 255 * encode_srgb_fast(1 - std::exp(-1.35F * light)) +
               noise * 1.732F * (static_cast<float>(sum) / 65535 - 2);
    }
};

}  // namespace

void paint_landscape(const Stream& stream, const Pixels& pixels, std::uint64_t seed, float noise, Progress& progress) {
    Progress walking = progress.part(0, 0.15F);
    Progress shading = progress.part(0.15F, 0.8F);
    Progress exposing = progress.part(0.8F, 1);
    const auto [width, height] = pixels.size;
    Pixels above{nullptr, {width, divide_up(height * 3, 5)}, true};
    Array<std::byte> memory(stream, above.bytes());
    above.data = memory.data();
    const Outlook outlook{{static_cast<unsigned>(mix_bits(seed))}, 0.8F / static_cast<float>(height), above};
    for_each(stream, static_cast<std::size_t>(width), WalkColumn{outlook}, walking);
    for_each(stream, above.size, ShadeOutlook{outlook}, shading);
    for_each(stream, pixels.size, Photograph{outlook, pixels, seed, noise}, exposing);
    stream.synchronize();
}

}  // namespace warpglass::image
