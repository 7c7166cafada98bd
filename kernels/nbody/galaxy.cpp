// An exponential disc in a Hernquist bulge and halo, built with disc mass and scale length 1 and then scaled.
#include "kernels/nbody/galaxy.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "core/in_pieces.hpp"
#include "kernels/nbody/sampling.hpp"

namespace warpglass::nbody {
namespace {

using std::numbers::pi;

// A Hernquist sphere, cut off at `edge`.
struct Spheroid {
    double mass, scale, edge;

    double share(double r) const { return std::pow(r / (r + scale), 2); }
    double enclosed(double r) const { return mass * std::min(1.0, share(r) / share(edge)); }
    double density_shape(double r) const { return r < edge ? 1 / (r * std::pow(r + scale, 3)) : 0; }
    double radius_holding(double fraction) const {
        const double root = std::sqrt(fraction * share(edge));
        return scale * root / (1 - root);
    }
};

constexpr Spheroid bulge{0.25, 0.3, 4};
constexpr Spheroid halo{5, 4, 16};
constexpr double disc_edge = 6.5;
constexpr double core_softening = 0.06;  // The softening that the velocities allow for.

// What equilibrium asks for at one radius.
struct Ring {
    double angular_speed, epicycle, bulge_dispersion, halo_dispersion;
};

class Equilibrium {
public:
    Equilibrium() : rings_(ring_count) {
        double bulge_pressure = 0;
        double halo_pressure = 0;
        // The isotropic Jeans equation, integrated inwards: pressure carries the weight of everything above.
        for (int i = ring_count - 1; i >= 0; --i) {
            const double r = (i + 0.5) * ring_spacing;
            const double pull = r * softened(spheroids(r) + 1 - (1 + r) * std::exp(-r), r);
            bulge_pressure += bulge.density_shape(r) * pull * ring_spacing;
            halo_pressure += halo.density_shape(r) * pull * ring_spacing;
            const double spin = angular_speed_squared(r);
            const double slope = (angular_speed_squared(1.01 * r) - spin) / 0.01;
            rings_[i] = {std::sqrt(spin), std::sqrt(4 * spin + slope),
                         r < bulge.edge ? std::sqrt(bulge_pressure / bulge.density_shape(r)) : 0,
                         std::sqrt(halo_pressure / halo.density_shape(r))};
        }
    }

    const Ring& at(double r) const { return rings_[std::min(static_cast<int>(r / ring_spacing), ring_count - 1)]; }

private:
    static constexpr int ring_count = 2048;
    static constexpr double ring_spacing = halo.edge / ring_count;

    static double spheroids(double r) { return bulge.enclosed(r) + halo.enclosed(r); }
    static double softened(double mass, double r) {
        return mass / std::pow(r * r + core_softening * core_softening, 1.5);
    }

    // Freeman's rotation curve for the disc, lowered a little for its thickness.
    static double angular_speed_squared(double r) {
        const double y = std::hypot(r, 0.3) / 2;
        const double disc =
            std::cyl_bessel_i(0, y) * std::cyl_bessel_k(0, y) - std::cyl_bessel_i(1, y) * std::cyl_bessel_k(1, y);
        return softened(spheroids(r), r) + 0.47 * disc;
    }

    std::vector<Ring> rings_;
};

enum class Part { halo, bulge, old_stars, young_stars, nebulae, dust };

struct Population {
    Part part;
    double bodies;  // Share of the galaxy's bodies.
    double mass;
    double light;
    double blur;   // Width of a body's patch, in mean spacings between bodies.
    double sharp;  // Share drawn as single stars.
    std::array<double, 3> inner_colour, outer_colour;
};

constexpr std::array populations{
    Population{Part::old_stars, 0.34, 0.80, 3.2, 10, 0.02, {255, 208, 160}, {160, 185, 255}},
    Population{Part::young_stars, 0.21, 0.11, 3.2, 2.5, 0.16, {185, 210, 255}, {95, 165, 255}},
    Population{Part::nebulae, 0.02, 0.01, 0.60, 0.7, 0.20, {255, 70, 100}, {255, 85, 140}},
    Population{Part::dust, 0.14, 0.08, 15.0, 1.8, 0, {}, {}},
    Population{Part::bulge, 0.07, bulge.mass, 3.6, 9, 0.004, {255, 214, 160}, {255, 190, 130}},
    Population{Part::halo, 0.23, halo.mass, 0, 0, 0, {}, {}},
};

struct Polar {
    double r, angle;
};

class Sculptor {
public:
    Sculptor(const Galaxy& galaxy, std::uint64_t seed) : winding_(1 / std::tan(galaxy.pitch)), seed_(seed) {}

    Body body(Part part, Sampler& random) const {
        if (part == Part::halo) return in_spheroid(halo, &Ring::halo_dispersion, random);
        if (part == Part::bulge) return in_spheroid(bulge, &Ring::bulge_dispersion, random);
        if (part == Part::old_stars) return in_disc({disc_radius(1, 0, random), random.angle()}, 1, random);
        return in_disc(along_arm(part, random), 0.15, random);
    }

private:
    Body in_spheroid(const Spheroid& spheroid, double Ring::*dispersion, Sampler& random) const {
        const double r = spheroid.radius_holding(random.uniform());
        Body body{0, random.on_sphere(r), {}};
        for (double& v : body.velocity) v = equilibrium_.at(r).*dispersion * std::clamp(random.normal(), -2.5, 2.5);
        return body;
    }

    static double disc_radius(double scale, double hole, Sampler& random) {
        for (;;) {
            const double r = -scale * std::log(random.uniform() * random.uniform());
            const double inner = hole * random.uniform(0.5, 1.5);
            if (r > inner && r < disc_edge * random.uniform(0.7, 1)) return r;
        }
    }

    // Arms trail: the disc turns anticlockwise.
    double arm_angle(double r) const { return -winding_ * std::log(r + 0.35); }

    // Young stars and dust lie in clouds strung along the arms, with the dust on the inner edge.
    Polar along_arm(Part part, Sampler& random) const {
        const bool dust = part == Part::dust;
        const double clouds = dust ? 2600 : (part == Part::nebulae ? 420 : 1100);
        // Some clouds are much richer than others.
        const double pick = std::pow(random.uniform(0.01, 1), 1.7);
        Sampler cloud(seed_ + (dust ? 1 : 2), static_cast<std::uint64_t>(clouds * pick));
        const bool loose = part == Part::young_stars && random.uniform() < 0.55;
        Sampler& source = loose ? random : cloud;

        double r = disc_radius(1.45, dust ? 0.6 : 0.9, source);
        double angle = arm_angle(r) + (dust ? -0.22 : 0.05) + (source.uniform() < 0.5 ? pi : 0);
        const double kind = source.uniform();
        // Most follow the two main arms, some follow spurs that fork off them, and the rest lie anywhere.
        if (kind > 0.8) angle += 1.2 * source.normal();
        if (kind < 0.18) angle += 1.15 * std::log(1 + r * r / 2);
        angle += (dust ? 0.17 : 0.22) * source.normal() + 0.1 * std::sin(3.3 * r + angle);

        double width = source.uniform(0.4, 1.6) * (part == Part::young_stars ? 0.035 : 0.018);
        // Clusters and nebulae have bright knots at their centres.
        if (!dust) width *= random.uniform(0.05, 1.7);
        // Shear draws dust out into feathers that cross the arm.
        const double along = random.normal() * width * (dust ? 5 : 1.1);
        const double slant = source.uniform(0.1, 1.1);
        angle += along / r;
        r = std::abs(r - slant * along + width * random.normal());
        return {r, angle};
    }

    // Orbits are ellipses, each turned a little from the one inside it. They crowd into a density wave, which outlasts
    // arms made of the same stars. `heat` 1 is warm enough for Toomre's Q to be 1.2.
    Body in_disc(Polar guide, double heat, Sampler& random) const {
        const Ring& ring = equilibrium_.at(guide.r);
        const double density = std::exp(-guide.r) / (2 * pi);
        const double radial = heat * 1.2 * 3.36 * density / ring.epicycle;
        const double height = 0.03 + 0.09 * heat;
        const double ratio = ring.epicycle / (2 * ring.angular_speed);

        const double phase = 2 * (guide.angle - arm_angle(guide.r));
        const double swing = heat * 0.25 / winding_ * guide.r;
        const double r = guide.r - swing * std::sin(phase);
        const double circular = ring.angular_speed * guide.r * guide.r / r;
        // Random motion holds a warm disc up, so it turns more slowly than a circular orbit.
        const double support = radial * radial * (2 * r + ratio * ratio - 1);
        const double around =
            std::sqrt(std::max(0.0, circular * circular - support)) + radial * ratio * random.normal();
        const double out = -swing * ring.epicycle * std::cos(phase) + radial * random.normal();

        const double z = height * std::atanh(random.uniform(-1, 1));
        const double up = heat * std::sqrt(pi * density * height) + 0.7 * height * ring.angular_speed;
        const double c = std::cos(guide.angle);
        const double s = std::sin(guide.angle);
        return {0, {r * c, r * s, z}, {out * c - around * s, out * s + around * c, 0.8 * up * random.normal()}};
    }

    Equilibrium equilibrium_;
    double winding_;
    std::uint64_t seed_;
};

// Patches widen outwards, as the bodies thin out, so that faint light stays smooth.
Appearance dress(const Population& population, double count, double r, const Galaxy& galaxy, Sampler& random) {
    Appearance look;
    const bool sharp = random.uniform() < population.sharp;
    const double sparseness = population.part == Part::bulge ? 0.1 + 1.5 * r : std::exp(r / 3);
    const double spacing = galaxy.size * 2.5 * sparseness / std::sqrt(count);
    look.radius = sharp ? 0.0F : static_cast<float>(population.blur * spacing * random.uniform(0.6, 1.4));
    // A few stars far outshine the rest, and they are about as bright for any number of bodies.
    const double rarest = 6 / (count * population.sharp + 300);
    const double brightness = sharp ? 0.24 * std::pow(random.uniform(rarest, 1), -0.85) : 1;
    look.luminosity = static_cast<float>(population.light * galaxy.size * galaxy.size * brightness / count);
    const double outwards = std::clamp(r / 4 + 0.1 * random.normal(), 0.0, 1.0);
    const auto channel = [&](int c) {
        return static_cast<std::uint8_t>(std::lerp(population.inner_colour[c], population.outer_colour[c], outwards));
    };
    look.red = channel(0);
    look.green = channel(1);
    look.blue = channel(2);
    look.dust = population.part == Part::dust ? 255 : 0;
    return look;
}

Vector place(const Vector& v, const Galaxy& galaxy, double scale, const Vector& offset) {
    const double y = v[1] * std::cos(galaxy.tilt) - v[2] * std::sin(galaxy.tilt);
    const double z = v[1] * std::sin(galaxy.tilt) + v[2] * std::cos(galaxy.tilt);
    const double c = std::cos(galaxy.turn);
    const double s = std::sin(galaxy.turn);
    return {offset[0] + scale * (v[0] * c - y * s), offset[1] + scale * (v[0] * s + y * c), offset[2] + scale * z};
}

}  // namespace

void sample_galaxy(const Galaxy& galaxy, std::uint64_t seed, std::span<Body> bodies, std::span<Appearance> appearances,
                   Progress& progress) {
    const Sculptor sculptor(galaxy, seed);
    const double speed = std::sqrt(galaxy.mass / galaxy.size);
    std::size_t begin = 0;
    for (const Population& population : populations) {
        const auto share = static_cast<std::size_t>(population.bodies * static_cast<double>(bodies.size()) + 0.7);
        const std::size_t end = population.part == Part::halo ? bodies.size() : std::min(begin + share, bodies.size());
        const auto count = static_cast<double>(end - begin);
        const auto done_at = [&](std::size_t index) {
            return static_cast<float>(index) / static_cast<float>(std::max<std::size_t>(bodies.size(), 1));
        };
        Progress sampling = progress.part(done_at(begin), done_at(end));
        in_pieces(sampling, end - begin, 4096, [&](std::size_t first, std::size_t last) {
#pragma omp parallel for
            for (std::size_t i = begin + first; i < begin + last; ++i) {
                Sampler random(seed, i);
                const Body body = sculptor.body(population.part, random);
                const double r = std::hypot(body.position[0], body.position[1], body.position[2]);
                appearances[i] = dress(population, count, r, galaxy, random);
                bodies[i] = {galaxy.mass * population.mass / count,
                             place(body.position, galaxy, galaxy.size, galaxy.position),
                             place(body.velocity, galaxy, speed, galaxy.velocity)};
            }
        });
        begin = end;
    }
}

}  // namespace warpglass::nbody
