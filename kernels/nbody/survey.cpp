#include "kernels/nbody/survey.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/nbody/sampling.hpp"

namespace warpglass::nbody {
namespace {

constexpr double longest_step = 0.01;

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

// Two bodies, as if they were alone.
struct BodyPair {
    BodyPair(const Body& a, const Body& b)
        : mass(a.mass + b.mass), gap(distance(a.position, b.position)), speed(distance(a.velocity, b.velocity)) {
        for (int axis = 0; axis < 3 && gap > 0; ++axis)
            receding += (a.position[axis] - b.position[axis]) * (a.velocity[axis] - b.velocity[axis]) / gap;
    }

    bool is_bound() const { return speed * speed * gap < 2 * mass; }

    // A few hundred of these go round a circular orbit.
    double step_now() const {
        return gap > 0 && mass > 0 ? gap / std::max(speed, std::sqrt(mass / gap)) / 100 : longest_step;
    }

    // The floor is for bodies that fall straight at each other, which no step could follow.
    double step_for_orbit() const {
        if (gap == 0 || mass == 0 || (receding >= 0 && !is_bound())) return step_now();
        const double momentum = gap * std::sqrt(std::max(speed * speed - receding * receding, 0.0));
        const double energy = speed * speed / 2 - mass / gap;
        const double eccentricity = std::sqrt(std::max(1 + 2 * energy * std::pow(momentum / mass, 2), 0.0));
        const double pericentre_speed = mass * (1 + eccentricity) / std::max(momentum, 1e-100);
        return std::clamp(momentum / (pericentre_speed * pericentre_speed) / 30, step_now() / 1000, step_now());
    }

    double mass, gap, speed;
    double receding = 0;
};

// The body that has most of the mass, or null.
const Body* central_body(std::span<const Body> bodies) {
    double mass = 0;
    for (const Body& body : bodies) mass += body.mass;
    const auto found = std::ranges::find_if(bodies, [&](const Body& body) { return body.mass > mass / 2; });
    return found != bodies.end() ? &*found : nullptr;
}

bool are_at_rest(std::span<const Body> bodies) {
    return std::ranges::count(bodies, bodies.front().velocity, &Body::velocity) == std::ssize(bodies);
}

// How hard the other bodies pull these two apart.
double tide_on(const Body& a, const Body& b, std::span<const Body> bodies) {
    Vector tide{};
    for (const Body& other : bodies) {
        const double to_a = distance(other.position, a.position), to_b = distance(other.position, b.position);
        for (int axis = 0; axis < 3 && to_a > 0 && to_b > 0; ++axis) {
            tide[axis] += other.mass * ((other.position[axis] - a.position[axis]) / (to_a * to_a * to_a) -
                                        (other.position[axis] - b.position[axis]) / (to_b * to_b * to_b));
        }
    }
    return distance(tide, {});
}

// Only bodies that start at rest, and so fall straight at each other, are softened.
Stepping stepping_of_handful(std::span<const Body> bodies) {
    const Body* centre = central_body(bodies);
    const bool at_rest = are_at_rest(bodies);
    double closest = INFINITY;
    double dt = longest_step;
    for (const Body& a : bodies) {
        for (const Body& b : bodies) {
            const BodyPair pair(a, b);
            if (pair.gap == 0) continue;
            closest = std::min(closest, pair.gap);
            const bool keeps_orbit = &a == centre || pair.mass / (pair.gap * pair.gap) > tide_on(a, b, bodies);
            dt = std::min(dt, keeps_orbit && !at_rest ? pair.step_for_orbit() : pair.step_now());
        }
    }
    if (at_rest && std::isfinite(closest)) return {dt / 4, closest / 20};
    return {dt, 0};
}

// Moons are looked for only where all pairs are quickly tried.
Stepping stepping_about(const Body& centre, std::span<const Body> bodies) {
    constexpr std::size_t max_with_moons = 2048;
    double dt = longest_step;
    for (const Body& body : bodies) {
        dt = std::min(dt, BodyPair(centre, body).step_for_orbit());
        if (bodies.size() > max_with_moons) continue;
        for (const Body& other : bodies) {
            if (const BodyPair pair(body, other); pair.is_bound()) dt = std::min(dt, pair.step_now());
        }
    }
    return {dt, 0};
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
    if (const Body* centre = central_body(bodies); centre != nullptr && !are_at_rest(bodies))
        return stepping_about(*centre, bodies);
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
    const double dt =
        std::min({0.1 * std::sqrt(softening / acceleration), 2 * softening / survey(sample).speed, longest_step});
    return {dt, softening};
}

}  // namespace warpglass::nbody
