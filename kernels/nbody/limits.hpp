#pragma once

#include <span>

#include "kernels/nbody/simulation.hpp"

namespace warpglass::nbody {

inline constexpr std::size_t max_bodies = std::size_t{1} << 26;
// Within these, mass / distance^3 fits in a float.
inline constexpr double max_mass = 1e15;
inline constexpr double max_magnitude = 1e12;  // of a coordinate or a speed

// The method that runs: for `automatic`, the faster one.
Method resolve(Method method, Backend backend, std::size_t bodies);

// These throw InputError with the cause.
void require_count(Backend backend, std::size_t bodies, Method method);
void require_in_range(std::span<const Body> bodies);

// Throws OutOfMemory. Call it before making many bodies.
void require_room(Device device, std::size_t bodies, Precision precision);

}  // namespace warpglass::nbody
