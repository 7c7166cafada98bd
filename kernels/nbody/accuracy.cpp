#include "kernels/nbody/accuracy.hpp"

#include <algorithm>
#include <cmath>

namespace warpglass::nbody {
namespace {

Vector exact_acceleration(const Body* bodies, std::size_t count, const Vector& at, double softening) {
    double ax = 0;
    double ay = 0;
    double az = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const double x = bodies[i].position[0] - at[0];
        const double y = bodies[i].position[1] - at[1];
        const double z = bodies[i].position[2] - at[2];
        const double square = x * x + y * y + z * z + softening * softening;
        if (square == 0) continue;
        const double strength = bodies[i].mass / (square * std::sqrt(square));
        ax += strength * x;
        ay += strength * y;
        az += strength * z;
    }
    return {ax, ay, az};
}

}  // namespace

ForceErrors measure_force_errors(const Snapshot& snapshot, double softening, std::size_t samples) {
    const std::size_t count = snapshot.bodies.size();
    samples = std::min(samples, count);
    std::vector<double> errors(samples);
    double miss_squares = 0, exact_squares = 0;
#pragma omp parallel for reduction(+ : miss_squares, exact_squares)
    for (std::size_t sample = 0; sample < samples; ++sample) {
        const std::size_t body = count * sample / samples;
        const Vector exact =
            exact_acceleration(snapshot.bodies.data(), count, snapshot.bodies[body].position, softening);
        const Vector& found = snapshot.accelerations[body];
        const double miss = std::hypot(std::hypot(found[0] - exact[0], found[1] - exact[1]), found[2] - exact[2]);
        const double size = std::hypot(exact[0], exact[1], exact[2]), error = miss == 0 ? 0 : miss / size;
        miss_squares += miss * miss;
        exact_squares += size * size;
        errors[sample] = std::isnan(error) ? INFINITY : error;
    }
    std::ranges::sort(errors);
    return {errors[samples / 2], errors[samples * 99 / 100], errors.back(), std::sqrt(miss_squares / exact_squares)};
}

}  // namespace warpglass::nbody
