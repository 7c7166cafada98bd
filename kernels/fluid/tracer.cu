// One thread follows one ray through the volume: first from the lamp, for the shadows and caustics on the floor, and
// then from the eye. Bound by the latency of the volume's samples, which neighbouring rays share in the cache.
#include <algorithm>

#include "core/random.hpp"
#include "core/rounding.hpp"
#include "core/srgb.hpp"
#include "kernels/atomic_add.hpp"
#include "kernels/fluid/optics.hpp"
#include "kernels/fluid/tracer.hpp"
#include "kernels/kernel_base.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::fluid {
namespace {

// Three colours share one integer, which all photons can add to in any order.
constexpr int photon_bits = 21;
constexpr float photon_unit = 1024;

struct Stage {
    Shot shot;
    DensityGrid volume;

    // How much of what lies under this part of the surface its foam hides.
    WARPGLASS_HD float foam_cover(Vec3 place) const {
        return 0.8F *
               smoothstep(0.35F, 1.2F, volume.sample(volume.foam, place) / volume.sample(volume.fullness, place));
    }

    // Whether a ray in the tank meets no water on its way out, once it has left its own particle.
    WARPGLASS_HD bool in_the_clear(Ray ray) const {
        ray.origin = ray.at(2);
        const float limit = Span(ray, volume.voxels.extent()).leave;
        if (limit <= 0) return true;
        return volume.wetness(ray.origin) <= 0 && volume.distance_to_surface(ray, false, limit) >= limit;
    }
};
static_assert(ends_without_padding<Stage>);

struct Photon {
    const Stage& stage;
    Vec3 power{1, 1, 1};

    WARPGLASS_HD void through(const Ray&, float distance) {
        power = power * transmittance(distance / stage.shot.pose.width);
    }
    WARPGLASS_HD void enter(Vec3 place, Vec3, const Crossing& crossing) {
        power = power * ((1 - crossing.reflectance) * (1 - 0.6F * stage.foam_cover(place)));
    }
};

// Each texel sends the photon that would land on it if the tank were empty.
struct SendPhoton : Stage {
    FloorMap map;
    std::uint64_t* photons;

    WARPGLASS_HD void operator()(int x, int y) const {
        Ray ray = shot.pose.to_tank({map.place_of(x, y) + to_lamp() * 4, -to_lamp()});
        const Span span(ray, volume.voxels.extent());
        Photon photon{*this};
        if (span.empty()) return add(y * map.size.width + x, photon.power);
        ray = shot.pose.to_room(follow(volume, {ray.at(span.enter), ray.direction}, span.entry_wall, photon));
        if (ray.direction.y > -0.05F) return;
        map.around(ray.at(ray.origin.y / -ray.direction.y),
                   [&](int texel, float weight) { add(texel, photon.power * weight); });
    }

    WARPGLASS_HD void add(int texel, Vec3 power) const {
        const auto fixed = [](float value) { return std::uint64_t{rounded<unsigned>(value * photon_unit)}; };
        atomic_add(photons + texel, fixed(power.x) | fixed(power.y) << photon_bits | fixed(power.z) << 2 * photon_bits);
    }
};

struct GatherLight {
    Size size;
    const std::uint64_t* photons;
    Vec4* lamplight;

    WARPGLASS_HD void operator()(int x, int y) const {
        std::uint64_t sum = 0;
        for (int j = -1; j <= 1; ++j) {
            for (int i = -1; i <= 1; ++i) {
                sum += photons[clamp(y + j, 0, size.height - 1) * size.width + clamp(x + i, 0, size.width - 1)];
            }
        }
        const auto channel = [&](int k) {
            const int total = static_cast<int>(sum >> k * photon_bits & ((1 << photon_bits) - 1));
            return min(static_cast<float>(total) / (9 * photon_unit), 4) - 1;
        };
        lamplight[y * size.width + x] = {{channel(0), channel(1), channel(2)}, 0};
    }
};

// A filmic curve, from any brightness to between 0 and 1.
WARPGLASS_HD Vec3 compress(Vec3 light) {
    const auto curve = [](float v) {
        return clamp(v * (2.3F * v + 0.35F) / (v * (2.2F * v + 0.75F) + 0.5F), 0.0F, 1.0F);
    };
    return {curve(light.x), curve(light.y), curve(light.z)};
}

WARPGLASS_HD uchar4 encode(Vec3 colour, float alpha, float dither = 0) {
    const auto channel = [&](float value) {
        return static_cast<unsigned char>(encode_srgb_fast(value) * 254.9F + dither);
    };
    return {channel(colour.x), channel(colour.y), channel(colour.z), static_cast<unsigned char>(alpha * 255)};
}

// The light that reaches the eye along one ray.
struct Sight {
    const Stage& stage;
    const TankLighting& studio;
    float blur, spread;
    Vec3 light{};
    Vec3 filter{1, 1, 1};

    WARPGLASS_HD void cover(Vec3 colour, float share) {
        light += filter * colour * share;
        filter = filter * (1 - share);
    }

    WARPGLASS_HD Vec3 room(const Ray& ray) const { return studio.radiance(stage.shot.pose.to_room(ray), blur, spread); }

    // Water absorbs red, and scatters a little blue; bubbles scatter white.
    WARPGLASS_HD void through(const Ray& ray, float distance) {
        constexpr int stretches = 3;
        const float widths = distance / stage.shot.pose.width / stretches;
        const Vec3 left = transmittance(widths);
        for (int i = 0; i < stretches; ++i) {
            const float bubbles = stage.volume.sample(stage.volume.foam, ray.at(distance * (i + 0.5F) / stretches));
            cover({0.3F, 0.85F, 1.15F}, min(4 * bubbles * bubbles * widths, 0.3F));
            light += filter * Vec3{0.002F, 0.09F, 0.26F} * (1 - left.y);
            filter = filter * left;
        }
    }

    WARPGLASS_HD void enter(Vec3 place, Vec3 normal, const Crossing& crossing) {
        cover(room({place, crossing.reflected}), crossing.reflectance);
        const float lit = 0.5F + 0.5F * dot(stage.shot.pose.turn_to_room(normal), to_lamp());
        cover(mix(Vec3{0.3F, 0.68F, 1.05F}, Vec3{1.7F, 1.85F, 1.9F}, lit * lit), stage.foam_cover(place));
        // A hint of colour even in a thin sheet, which would otherwise be as grey as the floor behind it.
        cover({0.1F, 0.6F, 1.1F}, 0.03F);
        filter = filter * Vec3{0.8F, 0.96F, 1};
    }

    // The glass shows as bright lines along its edges. The ray starts on a wall, or close to one.
    WARPGLASS_HD void pass_glass(const Ray& ray, float strength) {
        constexpr float half_line = 0.003F;
        const Vec3 far = stage.volume.voxels.extent();
        const auto from_wall = [](float place, float size) { return place < size / 2 ? place : place - size; };
        const Vec3 gap{from_wall(ray.origin.x, far.x), from_wall(ray.origin.y, far.y), from_wall(ray.origin.z, far.z)};
        const Vec3 squares = gap * gap;
        const float largest = max(max(squares.x, squares.y), squares.z);
        const Vec3 edge = squares.x == largest ? Vec3{1, 0, 0} : squares.y == largest ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
        const Vec3 sideways = cross(edge, ray.direction);
        const float miss = std::fabs(dot(gap, normalize(sideways))) / stage.shot.pose.width;
        const float width = half_line + blur;
        if (miss >= width) return;
        const Vec3 closest = ray.at(-dot(cross(edge, gap), sideways) / (dot(sideways, sideways) + 1e-9F));
        if (dot(closest, edge) < 0 || dot(far - closest, edge) < 0) return;
        cover({0.55F, 0.8F, 0.9F}, strength * half_line / width * smoothstep(width, 0, miss));
    }
};

struct TracePixel : Stage {
    TankLighting studio;
    ImageView<uchar4> picture;
    int first_row;
    float pixel_angle;

    // The samples lie on a golden-ratio lattice, so that no two share a row or a column. Bright ones are compressed
    // before they are averaged, or a glint would still be a jagged one.
    WARPGLASS_HD void operator()(int x, int row) const {
        const int y = first_row + row;
        const float share = 1 / static_cast<float>(shot.samples);
        Vec3 sum;
        for (int i = 0; i < shot.samples; ++i) {
            const float right = (static_cast<float>(i) + 0.5F) * share;
            const float turns = 8.5F + 0.618F * (static_cast<float>(i) - 0.5F * static_cast<float>(shot.samples - 1));
            const float down = turns - static_cast<float>(static_cast<int>(turns));
            sum += compress(light_from((static_cast<float>(x) + right) / static_cast<float>(picture.width()) - 0.5F,
                                       0.5F - (static_cast<float>(y) + down) / static_cast<float>(picture.height())));
        }
        picture.store(x, y, encode(sum * share, 1, static_cast<float>((x * 5 + y * 3) % 8) / 8));
    }

    WARPGLASS_HD Vec3 light_from(float u, float v) const {
        Ray ray = shot.pose.to_tank({shot.eye, normalize(shot.forward + shot.across * u + shot.upward * v)});
        Sight sight{*this, studio, 0, pixel_angle};
        const Span span(ray, volume.voxels.extent());
        if (span.leave > 0 && span.enter < span.leave + 0.1F * shot.pose.width) {
            sight.blur = pixel_angle * span.enter / shot.pose.width;
            ray.origin = ray.at(min(span.enter, span.leave));
            sight.pass_glass(ray, 0.9F);
        }
        if (!span.empty()) {
            sight.cover({0.2F, 0.4F, 0.55F}, 0.012F);
            if (shot.style == Style::surface) {
                ray = follow(volume, ray, span.entry_wall, sight);
            } else {
                ray.origin = ray.at(span.leave - span.enter);
            }
            sight.pass_glass(ray, 0.4F);
        }
        sight.cover(sight.room(ray), 1);
        return sight.light;
    }
};

struct DressParticle : Stage {
    const Particle* particles;
    float3* positions;
    uchar4* colours;
    std::size_t count;

    WARPGLASS_HD void operator()(std::size_t i) const {
        const Particle particle = i < count ? particles[i] : Particle{};
        const Vec3 place = shot.pose.to_room({particle.position, {}}).origin;
        positions[i] = {place.x, place.y, place.z};
        colours[i] = i >= count ? uchar4{} : shot.style == Style::surface ? as_spray(particle) : as_sphere(particle);
    }

    // Drops too small for the volume to hold, and flecks of foam on its surface.
    WARPGLASS_HD uchar4 as_spray(const Particle& particle) const {
        const float wetness = volume.wetness(particle.position);
        const float drop = smoothstep(0.02F, -0.1F, wetness);
        const float fleck = smoothstep(0.4F, 0.1F, wetness) *
                            smoothstep(0, 0.2F, 1.3F * particle.foam - 0.1F - random_unit(0, particle.serial));
        const float alpha = max(drop, 0.8F * fleck);
        if (alpha < 0.02F) return {};
        const Vec3 to_eye = normalize(shot.pose.to_tank({shot.eye, {}}).origin - particle.position);
        const Vec3 colour = mix(Vec3{0.5F, 0.9F, 1.4F}, Vec3{2, 2.1F, 2.2F}, particle.foam);
        return encode(compress(colour), in_the_clear({particle.position, to_eye}) ? alpha : 0.15F * alpha);
    }

    // Spheres that others hide are left out. The rest are coloured by speed, and darker in the shade.
    WARPGLASS_HD uchar4 as_sphere(const Particle& particle) const {
        const Vec3 place = particle.position, beyond = volume.voxels.extent() - place;
        const float from_wall = min(min(min(place.x, beyond.x), min(place.z, beyond.z)), beyond.y);
        const float fullness = volume.sample(volume.fullness, place);
        const int3 block{static_cast<int>(place.x) / 2, static_cast<int>(place.y) / 2, static_cast<int>(place.z) / 2};
        const int clear = volume.clearance[volume.voxels.halved().index(block.x, block.y, block.z)];
        if (fullness > 0.8F && clear > 2 && from_wall > 3) return {};
        const Vec3 water =
            mix(Vec3{0.01F, 0.14F, 0.7F}, Vec3{0.1F, 0.9F, 1.3F}, smoothstep(0, 0.8F, length(particle.velocity)));
        const bool lit = in_the_clear({place, shot.pose.turn_to_tank(to_lamp())});
        return encode(compress(mix(water, Vec3{1.8F, 1.9F, 2}, particle.foam * particle.foam) * (lit ? 1 : 0.6F)), 1);
    }
};

// Finer than the water's ripples, so that their caustics are sharp.
FloorMap floor_map_for(const Stream& stream, const Tank& tank) {
    const float density = std::min((stream.is_cuda() ? 3 : 1.5F) * tank.width(), 256.0F);
    return {
        density,
        {static_cast<int>(2 * FloorMap::half_length * density), static_cast<int>(2 * FloorMap::half_width * density)}};
}

}  // namespace

Tracer::Tracer(const Stream& stream, const Tank& tank)
    : stream_(stream),
      volume_(stream, tank),
      map_(floor_map_for(stream, tank)),
      photons_(stream, map_.size.area()),
      lamplight_(stream, map_.size.area()) {}

void Tracer::trace(const Particle* particles, int count, const Shot& shot, ImageView<uchar4> picture,
                   BufferView<float3> positions, BufferView<uchar4> colours) {
    const Stage stage{shot, volume_.build(particles, count)};
    photons_.clear(stream_);
    for_each(stream_, map_.size, SendPhoton{stage, map_, photons_.data()});
    for_each(stream_, map_.size, GatherLight{map_.size, photons_.data(), lamplight_.data()});

    // A large picture takes several launches, so that none trips a display's watchdog.
    const int band = std::max((1 << 23) / shot.samples / picture.width(), 1);
    const float pixel_angle = length(shot.upward) / static_cast<float>(picture.height());
    for (int row = 0; row < picture.height(); row += band) {
        for_each(stream_, Size{picture.width(), std::min(band, picture.height() - row)},
                 TracePixel{stage, {map_, lamplight_.data()}, picture, row, pixel_angle});
    }
    for_each(stream_, positions.size(),
             DressParticle{stage, particles, positions.data(), colours.data(), static_cast<std::size_t>(count)});
}

}  // namespace warpglass::fluid
