// When a cell may stand for its bodies. A fixed opening angle wastes most of its work on light cells nearby while heavy
// ones far away make the error, so here each cell may be wrong by the same small share of the body's acceleration.
#pragma once

#include "core/vec3.hpp"
#include "kernels/nbody/octree.hpp"

namespace warpglass::nbody {

// Errors grow with the fourth power of theta. At 0.6, the factor keeps the median under 1e-3 even for thin discs and
// sharp edges, where the errors of many cells point the same way.
WARPGLASS_HD float error_share(float theta) {
    return 2.3e-4F * theta * theta * theta * theta;
}

// The error that one cell may make at a body. Where pulls cancel, a typical pull stands in for the acceleration.
WARPGLASS_HD float tolerance(Point<float> body, Point<float> acceleration, Point<float> root, float extent,
                             float share) {
    const float typical = root.w / softened_square(body.x - root.x, body.y - root.y, body.z - root.z, extent * extent);
    const float last = sqrtf(softened_square(acceleration.x, acceleration.y, acceleration.z, 0.0F));
    return share * greater(last, 0.2F * typical);
}

// The distance is a softened one.
WARPGLASS_HD bool is_far(const Cell& cell, float mass, float distance_squared, float tolerance) {
    const float inverse = quick_inverse(distance_squared);
    const float remainder = cell.remainder * inverse;
    const float error = mass * inverse * (cell.quadrupole * inverse + remainder * remainder);
    // Put this way round, a system that has blown up into NaNs opens no cell instead of every one.
    return !((cell.radius_squared > 0.8F * distance_squared) | (error > tolerance));
}

// This many neighbours on the curve walk the tree together.
inline constexpr std::uint32_t group_size = 32;

struct Group {
    Box box;
    float tolerance;  // the least of its bodies'

    WARPGLASS_HD bool is_far_from(const Cell& cell, Point<float> centre, float softening_squared) const {
        const float x = centre.x - lesser(greater(centre.x, box.low.x), box.high.x);
        const float y = centre.y - lesser(greater(centre.y, box.low.y), box.high.y);
        const float z = centre.z - lesser(greater(centre.z, box.low.z), box.high.z);
        return is_far(cell, centre.w, softened_square(x, y, z, softening_squared), tolerance);
    }

    // The box of a few stragglers can hold a whole galaxy that is near none of them. So a cell that is too near the
    // box, but much smaller than it, is tried against each body before it is opened.
    WARPGLASS_HD bool dwarfs(const Cell& cell) const {
        return 4 * cell.radius_squared < box.longest_side() * box.longest_side();
    }
};

// Sums the potential at a body. The sources include the body itself, so mass in that very place is kept apart.
WARPGLASS_HD void add_potential(const Point<float>& source, float x, float y, float z, float softening_squared,
                                float& depth, float& mass_here) {
    const float square = softened_square(source.x - x, source.y - y, source.z - z, softening_squared);
    // A mask, because GCC turns a conditional into a branch that it cannot vectorise.
    const float elsewhere = std::bit_cast<float>(std::bit_cast<int>(source.w) & -int{square != softening_squared});
    depth += elsewhere * inverse_root(square);
    mass_here += source.w - elsewhere;
}

// Half of the body's potential energy, since each pair is met from both ends.
WARPGLASS_HD float energy_share(float mass, float depth, float mass_here, Softening<float> softening) {
    return -0.5F * mass * (depth + (mass_here - mass) * softening.depth);
}

}  // namespace warpglass::nbody
