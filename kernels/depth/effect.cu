// Three gathers. Each reads a neighbourhood that stays in the cache, so they are bound by loads issued, not by
// bandwidth.
#include "core/rounding.hpp"
#include "core/srgb.hpp"
#include "kernels/depth/effect.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::depth {
namespace {

// Points that fill a disc evenly: each lies a golden angle round from the last.
class Spiral {
public:
    WARPGLASS_HD Spiral(int count, float2 heading, float offset)
        : heading_(heading), area_(offset / count), step_(1.0F / count) {}

    // x and y within the unit disc, and their distance from its centre.
    WARPGLASS_HD Vec3 next() {
        constexpr float cosine = -0.7373689F, sine = 0.6754903F;
        heading_ = {cosine * heading_.x - sine * heading_.y, sine * heading_.x + cosine * heading_.y};
        const float radius = std::sqrt(area_);
        area_ += step_;
        return {radius * heading_.x, radius * heading_.y, radius};
    }

private:
    float2 heading_;
    float area_, step_;
};

WARPGLASS_HD int nearest(float offset) {
    return static_cast<int>(offset + (offset < 0 ? -0.5F : 0.5F));
}

// How much of the sky the surroundings hide. The spiral turns from pixel to pixel in a tile, which Light averages over.
constexpr int tile = 3;

struct Occlude {
    static constexpr float reach = 1.3F;  // in world units

    SensorView sensor;
    int samples;
    float* shade;
    float2 headings[tile * tile];

    WARPGLASS_HD void operator()(int x, int y) const {
        const Vec3 here = sensor.seen_at(x, y);
        float hidden = 0;
        if (here.z < sky_depth) {
            const Vec3 normal = sensor.normal_at(x, y);
            const float pixels = min(reach / (here.z * sensor.lens.pixel_angle), 0.25F * sensor.size.height);
            const int turn = y % tile * tile + x % tile;
            Spiral spiral(samples, headings[turn], (turn * 4 % (tile * tile) + 0.5F) / (tile * tile));
            for (int sample = 0; sample < samples; ++sample) {
                const Vec3 tap = spiral.next();
                const float out = pixels * tap.z;  // crowds the taps towards the middle, where creases are
                const Vec3 toward = sensor.seen_at(x + nearest(out * tap.x), y + nearest(out * tap.y)) - here;
                // A tap on this very pixel leaves only rounding, whose direction must not count.
                const float squared = dot(toward, toward) + 1e-6F;
                const float rise = dot(normal, toward) * inverse_root(squared);
                hidden += max(rise - 0.1F, 0) * max(1 - squared / (4 * reach * reach), 0);
            }
        }
        shade[sensor.index(x, y)] = hidden / samples;
    }
};

struct Light {
    SensorView sensor;
    EffectSettings settings;
    const float* shade;
    Vec4* lit;

    WARPGLASS_HD void operator()(int x, int y) const {
        const float here = sensor.depth(x, y);
        float sum = 0, count = 0;
        for (int dy = -tile / 2; dy <= tile / 2; ++dy) {
            for (int dx = -tile / 2; dx <= tile / 2; ++dx) {
                const int at = sensor.index(x + dx, y + dy);
                const float same_surface = std::fabs(sensor.depths[at] - here) < 0.02F * here ? 1 : 0;
                sum += same_surface * shade[at];
                count += same_surface;
            }
        }
        const uchar4 stored = sensor.colours[sensor.index(x, y)];
        const float clarity = stored.w / 255.0F;  // haze cannot be occluded
        const float open = 1 / (1 + 4 * settings.occlusion * clarity * sum / max(count, 1));
        const Vec3 colour = Vec3{1.0F * stored.x, 1.0F * stored.y, 1.0F * stored.z} * (open / 255);
        const float widest = settings.aperture * sensor.size.height;
        lit[sensor.index(x, y)] = {colour * colour, widest * max(1 - settings.focus / here, -1)};
    }
};

// A neighbour counts if its own circle of blur reaches this pixel. What lies behind may not spill over what is sharp.
struct Defocus {
    SensorView sensor;
    const Vec4* lit;
    float widest;
    int samples;
    ImageView<uchar4> picture;

    WARPGLASS_HD void operator()(int x, int y) const {
        const Vec4 here = lit[sensor.index(x, y)];
        const float radius = min(widest, 1.5F * std::fabs(here.w) + 1.2F);
        Vec3 sum = here.xyz;
        float count = 1;
        Spiral spiral(samples, {1, 0}, 0.5F);
        for (int sample = 0; sample < samples; ++sample) {
            const Vec3 tap = spiral.next() * radius;
            const Vec4 other = lit[sensor.index(x + nearest(tap.x), y + nearest(tap.y))];
            const float blur = other.w > here.w ? min(std::fabs(other.w), std::fabs(here.w)) : std::fabs(other.w);
            const float weight = clamp(blur + 1.2F - tap.z, 0.0F, 1.0F);
            sum += other.xyz * weight;
            count += weight;
        }
        const auto level = [&](float light) { return rounded<unsigned char>(255 * encode_srgb_fast(light / count)); };
        picture.store(x, sensor.size.height - 1 - y, {level(sum.x), level(sum.y), level(sum.z), 255});
    }
};

}  // namespace

void Effect::apply(const Stream& stream, const SensorView& sensor, const EffectSettings& settings,
                   ImageView<uchar4> picture) {
    Occlude occlude{sensor, settings.samples, shade_.data(), {}};
    for (int turn = 0; turn < tile * tile; ++turn) {
        const float angle = 6.2831853F * turn / (tile * tile);
        occlude.headings[turn] = {std::cos(angle), std::sin(angle)};
    }
    if (settings.occlusion > 0) for_each(stream, sensor.size, occlude);
    for_each(stream, sensor.size, Light{sensor, settings, shade_.data(), lit_.data()});
    const float widest = settings.aperture * sensor.size.height;
    for_each(stream, sensor.size, Defocus{sensor, lit_.data(), widest, widest > 0 ? settings.samples : 0, picture});
}

}  // namespace warpglass::depth
