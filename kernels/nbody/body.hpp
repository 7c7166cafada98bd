#pragma once

#include <array>
#include <cstdint>

namespace warpglass::nbody {

using Vector = std::array<double, 3>;

// A point mass, in any units in which the constant of gravity is 1.
struct Body {
    double mass = 0;
    Vector position{};
    Vector velocity{};

    bool operator==(const Body&) const = default;
};

// How a body is drawn. It has no effect on the motion.
struct Appearance {
    float luminosity = 0;  // Light given off; for dust, the area that it blocks. Dark matter has 0.
    float radius = 0;      // Width of the patch that the body stands for; 0 is a single sharp star.
    std::uint8_t red = 0, green = 0, blue = 0;
    std::uint8_t dust = 0;  // 255 for dust, which has no colour.
};

}  // namespace warpglass::nbody
