// What scale a set of bodies has, whatever its units.
#pragma once

#include <span>

#include "kernels/nbody/body.hpp"

namespace warpglass::nbody {

// Up to this many bodies are a system of orbits; more are samples of a smooth mass, unless one has most of it.
inline constexpr std::size_t max_in_handful = 16;

struct Survey {
    Vector centre{};
    Vector drift{};     // the velocity of the centre of mass
    double radius = 1;  // holds nine tenths of the bodies, or all of a handful
    Vector spread{};    // the same along each axis
    double mass = 0;
    double speed = 0;  // root mean square, apart from the drift
    // The constant of gravity under which a typical body would circle the whole mass, or 0.
    double orbital_g = 0;
};

Survey survey(std::span<const Body> bodies);

struct Stepping {
    double dt, softening;
};

// For bodies that have been brought to a size and a crossing time of about 1.
Stepping suggest_stepping(std::span<const Body> bodies);

}  // namespace warpglass::nbody
