#pragma once

#include <span>

#include "kernels/nbody/simulation.hpp"

namespace warpglass::nbody {

inline constexpr std::size_t max_bodies = std::size_t{1} << 26;
// Of any mass, coordinate or speed: squares and products of such numbers still fit in a float.
inline constexpr double max_magnitude = 1e15;

// The method that runs: for `automatic`, the faster one.
Method resolve(Method method, Backend backend, std::size_t bodies);

// These throw InputError with the cause.
void require_count(Backend backend, std::size_t bodies, Method method);
void require_in_range(std::span<const Body> bodies);

// Throws OutOfMemory. Call it before making many bodies.
void require_room(Device device, std::size_t bodies, Precision precision);

}  // namespace warpglass::nbody
