#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "kernels/nbody/body.hpp"

namespace warpglass::nbody {

// A sequence of random numbers for each body, so that any number of threads draws the same bodies.
class Sampler {
public:
    Sampler(std::uint64_t seed, std::uint64_t stream) : seed_(random_bits(seed, stream)) {}

    // Strictly between 0 and 1.
    double uniform() { return (static_cast<double>(random_bits(seed_, drawn_++) >> 12) + 0.5) * 0x1p-52; }

    double uniform(double low, double high) { return low + (high - low) * uniform(); }
    double angle() { return uniform(0, 2 * std::numbers::pi); }

    double normal() {
        const double length = std::sqrt(-2 * std::log(uniform()));
        return length * std::cos(angle());
    }

    Vector on_sphere(double radius) {
        const double z = uniform(-1, 1);
        const double ring = radius * std::sqrt(1 - z * z);
        const double turn = angle();
        return {ring * std::cos(turn), ring * std::sin(turn), radius * z};
    }

private:
    std::uint64_t seed_;
    std::uint64_t drawn_ = 0;
};

// Up to `most` bodies, one at random from each equal stretch: a file's rows may be grouped, or repeat with a period.
inline std::vector<Body> even_sample(std::span<const Body> bodies, std::size_t max) {
    std::vector<Body> sample(std::min(bodies.size(), max));
    for (std::size_t i = 0; i < sample.size(); ++i) {
        const std::size_t first = i * bodies.size() / sample.size();
        const std::size_t end = (i + 1) * bodies.size() / sample.size();
        sample[i] = bodies[first + random_bits(0, i) % (end - first)];
    }
    return sample;
}

}  // namespace warpglass::nbody
