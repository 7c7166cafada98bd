#pragma once

#include "kernels/nbody/simulation.hpp"

namespace warpglass::nbody {

// Of |a - exact| / |exact|. Not a number counts as infinite.
struct ForceErrors {
    double median, percentile_99, worst;
    double l2;  // the norm of all the errors over the norm of all the accelerations
};

// Compares the accelerations of up to `samples` bodies, spread evenly, with plain sums over all bodies in double.
ForceErrors measure_force_errors(const Snapshot& snapshot, double softening, std::size_t samples);

}  // namespace warpglass::nbody
