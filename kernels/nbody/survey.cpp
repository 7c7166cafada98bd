#include "kernels/nbody/survey.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/nbody/sampling.hpp"

namespace warpglass::nbody {
namespace {

double distance(const Vector& a, const Vector& b) {
    double square = 0;
    for (int axis = 0; axis < 3; ++axis) square += (a[axis] - b[axis]) * (a[axis] - b[axis]);
    return std::sqrt(square);
}

template <class Measure>
double quantile(std::span<const Body> bodies, double share, Measure measure) {
    std::vector<double> values(bodies.size());
    std::ranges::transform(bodies, values.begin(), measure);
    const auto at = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
    std::nth_element(values.begin(), at, values.end());
    return *at;
}

// A few hundred steps go round the quickest orbit. Only bodies that start at rest, and so fall straight at each other,
// are softened.
Stepping stepping_of_handful(std::span<const Body> bodies) {
    double closest = INFINITY;
    double quickest = 1;
    bool at_rest = true;
    for (const Body& a : bodies) {
        for (const Body& b : bodies) {
            const double gap = distance(a.position, b.position);
            if (gap == 0) continue;
            const double speed = distance(a.velocity, b.velocity);
            at_rest = at_rest && speed == 0;
            closest = std::min(closest, gap);
            if (a.mass + b.mass > 0)
                quickest = std::min(quickest, gap / std::max(speed, std::sqrt((a.mass + b.mass) / gap)));
        }
    }
    if (at_rest && std::isfinite(closest)) return {quickest / 400, closest / 20};
    return {quickest / 100, 0};
}

// A sample with the mass of the whole. The few bodies that matter by themselves are all in it.
std::vector<Body> stand_ins(std::span<const Body> bodies, std::vector<Body> sample) {
    double mass = 0;
    for (const Body& body : bodies) mass += body.mass;
    const double heavy = mass / 100;
    const double weight = static_cast<double>(bodies.size()) / static_cast<double>(sample.size());
    for (Body& body : sample) body.mass = body.mass > heavy ? 0 : body.mass * weight;
    std::ranges::copy_if(bodies, std::back_inserter(sample), [&](const Body& body) { return body.mass > heavy; });
    return sample;
}

double acceleration_at(const Vector& place, std::span<const Body> sources, double softening) {
    Vector sum{};
    for (const Body& source : sources) {
        const double reach = std::hypot(distance(place, source.position), softening);
        for (int axis = 0; axis < 3; ++axis)
            sum[axis] += source.mass * (source.position[axis] - place[axis]) / (reach * reach * reach);
    }
    return distance(sum, {});
}

}  // namespace

Survey survey(std::span<const Body> bodies) {
    Survey found;
    for (const Body& body : bodies) found.mass += body.mass;
    for (const Body& body : bodies) {
        const double share = found.mass > 0 ? body.mass / found.mass : 1 / static_cast<double>(bodies.size());
        for (int axis = 0; axis < 3; ++axis) {
            found.centre[axis] += share * body.position[axis];
            found.drift[axis] += share * body.velocity[axis];
        }
    }
    const std::vector<Body> sample = even_sample(bodies, 8192);
    // Rounding must not give bodies in one place a size, or those that move as one a speed.
    for (const auto& [mean, part] : {std::pair{&found.centre, &Body::position}, {&found.drift, &Body::velocity}}) {
        if (std::ranges::count(bodies, bodies.front().*part, part) == std::ssize(bodies)) *mean = bodies.front().*part;
    }
    const bool is_handful = bodies.size() <= max_in_handful;
    // Strays must not draw the centre away.
    for (int axis = 0; axis < 3 && !is_handful; ++axis) {
        const auto along = [axis](const Body& body) { return body.position[axis]; };
        found.centre[axis] = (quantile(sample, 0.1, along) + quantile(sample, 0.9, along)) / 2;
    }
    const auto from_centre = [&](const Body& body) { return distance(body.position, found.centre); };
    found.radius = quantile(sample, is_handful ? 1 : 0.9, from_centre);
    for (int axis = 0; axis < 3; ++axis) {
        found.spread[axis] = quantile(sample, is_handful ? 1 : 0.9, [&](const Body& body) {
            return std::abs(body.position[axis] - found.centre[axis]);
        });
    }
    if (found.radius == 0) found.radius = quantile(bodies, 1, from_centre);
    if (found.radius == 0) found.radius = 1;

    for (const Body& body : sample) found.speed += std::pow(distance(body.velocity, found.drift), 2);
    found.speed = std::sqrt(found.speed / static_cast<double>(sample.size()));
    const auto binding = [&](const Body& body) {
        return std::pow(distance(body.velocity, found.drift), 2) * from_centre(body);
    };
    if (found.mass > 0) found.orbital_g = quantile(sample, 0.5, binding) / found.mass;
    return found;
}

// The softening is about half the spacing of the bodies, measured from each body's own surroundings so that two
// clusters far apart get that of one. A step is a small part of the time to fall through that length, or to cross it.
Stepping suggest_stepping(std::span<const Body> bodies) {
    if (bodies.size() <= max_in_handful) return stepping_of_handful(bodies);
    const std::vector<Body> sample = even_sample(bodies, 2048);
    const std::vector<Body> probes = even_sample(sample, 128);
    const double surroundings = quantile(probes, 0.5, [&](const Body& probe) {
        return quantile(sample, 0.1, [&](const Body& other) { return distance(probe.position, other.position); });
    });
    const double softening = std::max(0.7 * surroundings / std::cbrt(static_cast<double>(bodies.size())), 1e-6);

    const std::vector<Body> sources = stand_ins(bodies, sample);
    const double acceleration = quantile(probes, 0.95, [&](const Body& probe) {
        // A sample is grainier than the whole.
        return acceleration_at(probe.position, sources, std::max(softening, surroundings / 20));
    });
    const double dt = std::min({0.1 * std::sqrt(softening / acceleration), 2 * softening / survey(sample).speed, 0.01});
    return {dt, softening};
}

}  // namespace warpglass::nbody
