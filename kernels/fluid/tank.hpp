// Lengths are in spacings, the distance between particles at rest, and times are in steps. The tank has one corner at
// the origin, and y is up.
#pragma once

#include "core/vec3.hpp"

namespace warpglass::fluid {

struct alignas(16) Particle {
    Vec3 position;
    std::uint32_t serial = 0;  // in order of birth, and wraps round
    Vec3 velocity;
    float foam = 0;  // from 0 to 1
};

// A box of cells, with x the fastest in memory.
struct Lattice {
    int x = 0, y = 0, z = 0;

    WARPGLASS_HD int count() const { return x * y * z; }
    WARPGLASS_HD int index(int i, int j, int k) const { return (k * y + j) * x + i; }
    WARPGLASS_HD int3 cell(int index) const { return {index % x, index / x % y, index / x / y}; }
    WARPGLASS_HD Vec3 extent() const { return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)}; }
    WARPGLASS_HD Lattice halved() const { return {(x + 1) / 2, (y + 1) / 2, (z + 1) / 2}; }
};

// A closed box, twice as long as it is wide, that its particles fill to about a quarter of its width.
struct Tank {
    static constexpr int min_particles = 512;
    static constexpr int max_particles = 1 << 22;

    // Throws InputError outside those limits.
    explicit Tank(int particles);

    float width() const { return static_cast<float>(size.z); }
    bool holds(Vec3 place) const {
        const Vec3 beyond = size.extent() - place;
        return place.x > 0 && place.y > 0 && place.z > 0 && beyond.x > 0 && beyond.y > 0 && beyond.z > 0;
    }
    // Of this many particles at rest.
    float depth(int particles) const { return static_cast<float>(particles) / static_cast<float>(size.x * size.z); }
    // The solver's stiffness is fixed in these units, so deeper water takes weaker gravity: that is, shorter steps.
    float standard_gravity() const { return 0.4F / width(); }
    int steps_per_frame() const { return size.z < 32 ? 1 : (size.z + 8) / 20; }

    int capacity;
    Lattice size;
};

}  // namespace warpglass::fluid
