#pragma once

#include <cstdint>
#include <span>

#include "core/progress.hpp"
#include "kernels/nbody/body.hpp"

namespace warpglass::nbody {

struct Galaxy {
    double mass = 1;     // Of the disc. The bulge and the dark halo add 5.25 times as much.
    double size = 1;     // Scale length of the disc.
    double pitch = 0.3;  // Angle between the arms and a circle, in radians.
    double tilt = 0;     // Of the disc about the x axis, before `turn`.
    double turn = 0;     // About the z axis.
    Vector position{};
    Vector velocity{};
};

// Fills the spans, which are equally long, with a two-armed spiral galaxy close to equilibrium.
void sample_galaxy(const Galaxy& galaxy, std::uint64_t seed, std::span<Body> bodies, std::span<Appearance> appearances,
                   Progress& progress);

}  // namespace warpglass::nbody
