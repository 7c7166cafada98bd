// How star clusters look, and bodies that come with no look of their own.
#pragma once

#include <span>

#include "core/progress.hpp"
#include "kernels/nbody/sampling.hpp"

namespace warpglass::nbody {

// One of `count` stars that give off about 4 in all, and lie `spacing` apart in a picture.
Appearance cluster_star(double spacing, double count, Sampler& random);

// For bodies within about `radius` of the origin. The first `gas` of them are gas, and the next `dark` dark matter.
std::vector<Appearance> light_up(std::span<const Body> bodies, double radius, std::size_t gas, std::size_t dark,
                                 std::uint64_t seed, Progress& progress = unwatched());

}  // namespace warpglass::nbody
