#pragma once

#include <span>

#include "kernels/nbody/simulation.hpp"

namespace warpglass::nbody {

inline constexpr std::size_t max_bodies = std::size_t{1} << 26;
// Within these, mass / distance^3 fits in a float.
inline constexpr double max_mass = 1e15;
inline constexpr double max_magnitude = 1e12;  // of a coordinate or a speed

// The number of bodies from which the tree is faster than direct sums. The ratio is the card's, as in DeviceInfo.
std::size_t tree_crossover(Backend backend, Precision precision, int float_to_double_ratio);
// The method that runs: for `automatic`, the faster one.
Method resolve(Method method, std::size_t bodies, std::size_t crossover);

// These throw InputError with the cause.
void require_count(Backend backend, std::size_t bodies, Method method);
void require_in_range(std::span<const Body> bodies, Progress& progress = unwatched());

// Of the device's memory, with the tree.
std::size_t simulation_bytes(std::size_t bodies, Precision precision);
// Of the host's memory, while a simulation starts.
std::size_t model_bytes(std::size_t bodies);
// Throws OutOfMemory. Call it before making many bodies.
void require_room(Device device, std::size_t bodies, Precision precision);

}  // namespace warpglass::nbody
