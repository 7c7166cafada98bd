#pragma once

#include <cstdint>
#include <vector>

#include "core/progress.hpp"
#include "kernels/nbody/body.hpp"

namespace warpglass::nbody {

// Bodies to start from, with their centre of mass at rest at the origin.
struct Model {
    std::vector<Body> bodies;
    std::vector<Appearance> appearances;
};

// Two spirals on their way to a close pass. Both spin with the orbit, which draws out the longest tails.
Model colliding_galaxies(std::size_t count, std::uint64_t seed, Progress& progress = unwatched());

// A star cluster in equilibrium, in Henon's units: mass 1, energy -1/4.
Model plummer_sphere(std::size_t count, std::uint64_t seed, Progress& progress = unwatched());

// Three equal masses that chase each other along one curve (Chenciner and Montgomery).
Model figure_eight();
inline constexpr double figure_eight_period = 6.32591398;

// Unequal masses, about 1 in all, at rest in a cube of side 2.
Model uniform_cube(std::size_t count, std::uint64_t seed, Progress& progress = unwatched());

}  // namespace warpglass::nbody
