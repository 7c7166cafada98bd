#include "kernels/fluid/presets.hpp"

#include <fmt/format.h>

#include <numbers>

#include "core/input_error.hpp"
#include "core/random.hpp"

namespace warpglass::fluid {
namespace {

constexpr float first_pool = 0.75F;

int share_of(int whole, float share) {
    return static_cast<int>(std::lround(static_cast<float>(whole) * share));
}

Vec3 centre_of(int3 cell) {
    return Lattice{cell.x, cell.y, cell.z}.extent() + Vec3{0.5F, 0.5F, 0.5F};
}

// Stacks layers in the front left corner, from where the splash hides the least, or in the opposite one.
void add_column(std::vector<Particle>& particles, const Tank& tank, int length, int width, int count, bool opposite) {
    const Vec3 far = tank.size.extent();
    for (int i = 0; i < count; ++i) {
        const Vec3 place = centre_of({i % length, i / length / width, i / length % width});
        particles.push_back(
            {opposite ? Vec3{far.x - place.x, place.y, place.z} : Vec3{place.x, place.y, far.z - place.z}, 0, {}, 0});
    }
}

void add_jet(std::vector<Particle>& layer, Vec3 centre, Vec3 velocity, float radius) {
    const Vec3 direction = normalize(velocity);
    const Vec3 across = normalize(cross(direction, {0, 0, 1}));
    const Vec3 along = cross(direction, across);
    const int reach = static_cast<int>(radius);
    for (int i = -reach; i <= reach; ++i) {
        for (int j = -reach; j <= reach; ++j) {
            const Vec3 offset = across * static_cast<float>(i) + along * static_cast<float>(j);
            // A jet widens, so that its water falls beside the nozzle.
            const Vec3 heading = velocity + offset * (0.04F / radius);
            if (length(offset) <= radius) layer.push_back({centre + offset, 0, heading, 0.3F});
        }
    }
}

}  // namespace

Tank::Tank(int particles) : capacity(particles) {
    if (particles < min_particles || particles > max_particles) {
        throw InputError(
            fmt::format("a tank holds {} to {} particles, not {}", min_particles, max_particles, particles));
    }
    const int width = static_cast<int>(std::lround(std::cbrt(2.0F * static_cast<float>(particles))));
    size = {2 * width, share_of(width, 1.15F), width};
}

std::vector<Particle> first_particles(const Tank& tank, Preset preset, std::uint64_t seed) {
    std::vector<Particle> particles;
    particles.reserve(tank.capacity);
    const int width = tank.size.z;
    if (preset == Preset::dam_break) {
        add_column(particles, tank, share_of(width, 0.8F), share_of(width, 0.78F), tank.capacity, false);
    } else if (preset == Preset::double_dam) {
        for (const int opposite : {0, 1}) {
            const int count = (tank.capacity + opposite) / 2;
            add_column(particles, tank, share_of(width, 0.45F), share_of(width, 0.8F), count, opposite != 0);
        }
    } else {
        add_column(particles, tank, tank.size.x, width, share_of(tank.capacity, first_pool), false);
        // The oldest retire first, and should not leave a hole.
        for (std::size_t i = 1; i < particles.size(); ++i) {
            std::swap(particles[i], particles[random_bits(~seed, i) % (i + 1)]);
        }
    }
    std::uint64_t drawn = 0;
    const auto jitter = [&] { return 0.04F * (random_unit(seed, drawn++) - 0.5F); };
    for (std::uint32_t i = 0; i < particles.size(); ++i) {
        particles[i].position += {jitter(), jitter(), jitter()};
        particles[i].serial = i;
    }
    return particles;
}

std::vector<Particle> nozzle_layer(const Tank& tank) {
    constexpr int side_jets = 6;
    const float width = tank.width();
    const Vec3 centre{width, 0.68F * tank.depth(tank.capacity), width / 2};
    std::vector<Particle> layer;
    add_jet(layer, centre, {0, 1, 0}, 0.048F * width);
    for (int jet = 0; jet < side_jets; ++jet) {
        const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(jet) / side_jets;
        const Vec3 outward{std::cos(angle), 0, 0.55F * std::sin(angle)};
        add_jet(layer, centre + outward * (0.85F * width), normalize(Vec3{0, 1, 0} - outward * 0.24F) * 0.85F,
                max(0.025F * width, 1.1F));
    }
    return layer;
}

}  // namespace warpglass::fluid
