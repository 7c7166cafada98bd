#pragma once

#include "kernels/fluid/solver.hpp"
#include "state/state_archive.hpp"

namespace warpglass::fluid {

// Saves or loads the particles and the emitter. Loading throws InputError for any that a step could not have left.
void exchange_water(StateArchive& archive, Solver& solver, const Stream& stream);

}  // namespace warpglass::fluid
