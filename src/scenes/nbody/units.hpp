#pragma once

#include <span>
#include <string>

#include "kernels/nbody/body.hpp"

namespace warpglass::nbody {

// The simulation's units in terms of the user's. In them a file's bodies have a size and a crossing time near 1, so
// floats serve at any scale. Both are powers of two, which change no digit.
struct Units {
    Vector origin{};
    double length = 1;
    double time = 1;

    double speed() const { return length / time; }
    // The unit in which the constant of gravity, which is `g` in the user's units, is 1.
    double mass(double g) const { return length * speed() * speed() / g; }

    // A row is mass, position and velocity.
    Body body_of(std::span<const double, 7> row, double g) const {
        Body body{row[0] / mass(g)};
        for (int axis = 0; axis < 3; ++axis) {
            body.position[axis] = (row[1 + axis] - origin[axis]) / length;
            body.velocity[axis] = row[4 + axis] / speed();
        }
        return body;
    }

    std::array<double, 7> row_of(const Body& body, double g) const {
        std::array<double, 7> row{body.mass * mass(g)};
        for (int axis = 0; axis < 3; ++axis) {
            row[1 + axis] = body.position[axis] * length + origin[axis];
            row[4 + axis] = body.velocity[axis] * speed();
        }
        return row;
    }
};

// The constant of gravity in systems of units that have a name.
struct NamedG {
    const char* name;
    double g;
    std::string_view units;  // as in io::Bodies
};

inline constexpr NamedG named_g[] = {
    {"si", 6.6743e-11, "kg m ms"},
    {"cgs", 6.6743e-8, "g cm cms"},
    {"km", 6.6743e-20, "kg km kms"},
    {"au-year", 39.4784176043574, "msun au auyr"},
    {"au-day", 2.959122082855911e-4, "msun au auday"},
    {"pc", 4.30091727e-3, "msun pc kms"},
    {"kpc", 4.30091727e-6, "msun kpc kms"},
};

inline constexpr double min_g = 1e-40, max_g = 1e40;

// Reads one of those names or a positive number. Throws InputError.
double parse_g(const std::string& text);

}  // namespace warpglass::nbody
