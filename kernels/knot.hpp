// The trefoil knot that the built-in points and mesh lie around.
#pragma once

#include "core/vec3.hpp"

namespace warpglass {

// A place on the knot, with two directions across it. One turn of the angle goes all the way round.
struct KnotFrame {
    Vec3 centre, outward, sideways;

    WARPGLASS_HD explicit KnotFrame(float angle) {
        const Vec3 radial{std::cos(2 * angle), std::sin(2 * angle), 0}, up{0, 0, 1};
        const float cosine = std::cos(3 * angle), sine = std::sin(3 * angle);
        outward = radial * cosine + up * sine;
        centre = radial * 2.2F + outward * 1.1F;
        const Vec3 along = cross(up, radial) * (2 * (2.2F + 1.1F * cosine)) + (up * cosine - radial * sine) * 3.3F;
        sideways = normalize(cross(along, outward));
    }

    WARPGLASS_HD Vec3 around(float angle, float radius) const {
        return centre + (outward * std::cos(angle) + sideways * std::sin(angle)) * radius;
    }
};

}  // namespace warpglass
