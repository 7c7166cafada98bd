#include "kernels/nbody/presets.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "kernels/nbody/galaxy.hpp"
#include "kernels/nbody/starlight.hpp"

namespace warpglass::nbody {
namespace {

void centre(std::vector<Body>& bodies) {
    Body sum;
    for (const Body& body : bodies) {
        sum.mass += body.mass;
        for (int axis = 0; axis < 3; ++axis) {
            sum.position[axis] += body.mass * body.position[axis];
            sum.velocity[axis] += body.mass * body.velocity[axis];
        }
    }
    for (Body& body : bodies) {
        for (int axis = 0; axis < 3; ++axis) {
            body.position[axis] -= sum.position[axis] / sum.mass;
            body.velocity[axis] -= sum.velocity[axis] / sum.mass;
        }
    }
}

template <class Draw>
Model sample_cluster(std::size_t count, std::uint64_t seed, Draw draw) {
    Model model{std::vector<Body>(count), std::vector<Appearance>(count)};
    const auto total = static_cast<double>(count);
#pragma omp parallel for
    for (std::size_t i = 0; i < count; ++i) {
        Sampler random(seed, i);
        Body& body = model.bodies[i] = draw(random);
        body.mass /= total;
        const double r = std::hypot(body.position[0], body.position[1], body.position[2]);
        model.appearances[i] = cluster_star((1 + 3 * r * r) / std::sqrt(total), total, random);
    }
    centre(model.bodies);
    return model;
}

}  // namespace

Model colliding_galaxies(std::size_t count, std::uint64_t seed) {
    constexpr Galaxy larger{.pitch = 0.33, .tilt = -0.35, .turn = 0.2};
    constexpr Galaxy smaller{.mass = 0.65,
                             .size = 0.78,
                             .pitch = 0.4,
                             .tilt = -0.6,
                             .turn = 0.9,
                             .position = {11.5, -2.5, 0},
                             .velocity = {-0.76, 0.90, 0}};
    Model model{std::vector<Body>(count), std::vector<Appearance>(count)};
    const std::span bodies(model.bodies);
    const std::span appearances(model.appearances);
    const std::size_t split = count - count * 2 / 5;
    sample_galaxy(larger, seed, bodies.first(split), appearances.first(split));
    sample_galaxy(smaller, ~seed, bodies.subspan(split), appearances.subspan(split));
    centre(model.bodies);
    return model;
}

Model plummer_sphere(std::size_t count, std::uint64_t seed) {
    return sample_cluster(count, seed, [](Sampler& random) {
        constexpr double scale = 3 * std::numbers::pi / 16;
        // The outermost thousandth of the mass is left out: it would reach to infinity.
        const double r = scale / std::sqrt(std::pow(random.uniform(0, 0.999), -2.0 / 3) - 1);
        // Speeds, as a share q of the escape speed, have the density q^2 (1 - q^2)^3.5, which stays under 0.1.
        double q = random.uniform();
        while (random.uniform(0, 0.1) > q * q * std::pow(1 - q * q, 3.5)) q = random.uniform();
        return Body{1, random.on_sphere(r), random.on_sphere(q * std::sqrt(2 / std::hypot(r, scale)))};
    });
}

Model figure_eight() {
    constexpr double x = 0.97000436;
    constexpr double y = -0.24308753;
    constexpr double vx = -0.93240737;
    constexpr double vy = -0.86473146;
    return {{{1, {x, y, 0}, {-vx / 2, -vy / 2, 0}}, {1, {-x, -y, 0}, {-vx / 2, -vy / 2, 0}}, {1, {}, {vx, vy, 0}}},
            {{0.05F, 0, 255, 150, 70}, {0.05F, 0, 110, 160, 255}, {0.05F, 0, 255, 235, 215}}};
}

Model uniform_cube(std::size_t count, std::uint64_t seed) {
    return sample_cluster(count, seed, [](Sampler& random) {
        return Body{
            random.uniform(0.5, 1.5), {random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)}, {}};
    });
}

}  // namespace warpglass::nbody
