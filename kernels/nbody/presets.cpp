#include "kernels/nbody/presets.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "core/in_pieces.hpp"
#include "kernels/nbody/galaxy.hpp"
#include "kernels/nbody/starlight.hpp"

namespace warpglass::nbody {
namespace {

// The shares of the time to make a model at which sampling starts and ends.
constexpr float sampling_starts = 0.1F;
constexpr float sampling_ends = 0.95F;

Model blank_model(std::size_t count, Progress& progress) {
    Model model;
    Progress of_bodies = progress.part(0, 0.8F * sampling_starts);
    assign_zeros(model.bodies, count, of_bodies);
    Progress of_appearances = progress.part(0.8F * sampling_starts, sampling_starts);
    assign_zeros(model.appearances, count, of_appearances);
    return model;
}

void centre(std::vector<Body>& bodies, Progress& progress) {
    Progress summing = progress.part(sampling_ends, sampling_ends);
    Progress shifting = progress.part(sampling_ends, 1);
    Body sum;
    for_each_index(summing, bodies.size(), [&](std::size_t index) {
        const Body& body = bodies[index];
        sum.mass += body.mass;
        for (int axis = 0; axis < 3; ++axis) {
            sum.position[axis] += body.mass * body.position[axis];
            sum.velocity[axis] += body.mass * body.velocity[axis];
        }
    });
    for_each_index(shifting, bodies.size(), [&](std::size_t index) {
        Body& body = bodies[index];
        for (int axis = 0; axis < 3; ++axis) {
            body.position[axis] -= sum.position[axis] / sum.mass;
            body.velocity[axis] -= sum.velocity[axis] / sum.mass;
        }
    });
}

template <class Draw>
Model sample_cluster(std::size_t count, std::uint64_t seed, Progress& progress, Draw draw) {
    Model model = blank_model(count, progress);
    const auto total = static_cast<double>(count);
    Progress sampling = progress.part(sampling_starts, sampling_ends);
    in_pieces(sampling, count, 4096, [&](std::size_t first, std::size_t end) {
#pragma omp parallel for
        for (std::size_t i = first; i < end; ++i) {
            Sampler random(seed, i);
            Body& body = model.bodies[i] = draw(random);
            body.mass /= total;
            const double r = std::hypot(body.position[0], body.position[1], body.position[2]);
            model.appearances[i] = cluster_star((1 + 3 * r * r) / std::sqrt(total), total, random);
        }
    });
    centre(model.bodies, progress);
    return model;
}

}  // namespace

Model colliding_galaxies(std::size_t count, std::uint64_t seed, Progress& progress) {
    constexpr Galaxy larger{.pitch = 0.33, .tilt = -0.35, .turn = 0.2};
    constexpr Galaxy smaller{.mass = 0.65,
                             .size = 0.78,
                             .pitch = 0.4,
                             .tilt = -0.6,
                             .turn = 0.9,
                             .position = {11.5, -2.5, 0},
                             .velocity = {-0.76, 0.90, 0}};
    Model model = blank_model(count, progress);
    const std::span bodies(model.bodies);
    const std::span appearances(model.appearances);
    const std::size_t split = count - count * 2 / 5;
    Progress of_larger = progress.part(sampling_starts, 0.6F);
    Progress of_smaller = progress.part(0.6F, sampling_ends);
    sample_galaxy(larger, seed, bodies.first(split), appearances.first(split), of_larger);
    sample_galaxy(smaller, ~seed, bodies.subspan(split), appearances.subspan(split), of_smaller);
    centre(model.bodies, progress);
    return model;
}

Model plummer_sphere(std::size_t count, std::uint64_t seed, Progress& progress) {
    return sample_cluster(count, seed, progress, [](Sampler& random) {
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

Model uniform_cube(std::size_t count, std::uint64_t seed, Progress& progress) {
    return sample_cluster(count, seed, progress, [](Sampler& random) {
        return Body{
            random.uniform(0.5, 1.5), {random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)}, {}};
    });
}

}  // namespace warpglass::nbody
