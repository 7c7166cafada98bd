#pragma once

#include <vector>

#include "kernels/fluid/tank.hpp"

namespace warpglass::fluid {

enum class Preset { dam_break, double_dam, fountain };

// The fountain's pool never drains below this share of the tank's capacity.
constexpr float min_pool = 0.6F;

// Their serials count from 0.
std::vector<Particle> first_particles(const Tank& tank, Preset preset, std::uint64_t seed);

// One layer of the fountain's jets, with speeds relative to that of the middle jet.
std::vector<Particle> nozzle_layer(const Tank& tank);

}  // namespace warpglass::fluid
