// What neighbours and walls add to a particle's density, and which way they push it.
#pragma once

#include "kernels/fluid/neighbours.hpp"
#include "kernels/kernel_base.hpp"

namespace warpglass::fluid {

// The weight is (1 - r / reach)^3. Its slope stays steep at r = 0, so particles do not clump.
struct Pair {
    float weight;
    Vec3 push;  // minus the weight's gradient: away from the other particle

    WARPGLASS_HD explicit Pair(Vec3 gap) {
        const float squared = dot(gap, gap) + 1e-12F;
        const float inverse = inverse_root(squared);
        const float nearness = max(1 - squared * inverse / reach, 0);
        weight = nearness * nearness * nearness;
        push = gap * (3 / reach * nearness * nearness * inverse);
    }
};

// A wall weighs as much as the mirror image of the layer beside it: 0.235 when that is half a spacing away.
struct Walls {
    float weight = 0;
    Vec3 push;

    WARPGLASS_HD Walls(Vec3 place, Vec3 far) {
        push = {add(place.x) - add(far.x - place.x), add(place.y) - add(far.y - place.y),
                add(place.z) - add(far.z - place.z)};
    }

    WARPGLASS_HD float add(float distance) {
        const float nearness = max(2 - 2 * distance, 0);
        weight += 0.235F * nearness * nearness * nearness;
        return 6 * 0.235F * nearness * nearness;
    }
};

struct Neighbourhood {
    NeighbourLists lists;
    Vec3 far;
    const Vec4* places;

    // Calls visit(j, pair, w) for each neighbour j, where w is the fourth number of its place.
    template <class Visit>
    WARPGLASS_HD void around(std::size_t i, const Visit& visit) const {
        const Vec3 place = places[i].xyz;
        const int count = lists.counts[i];
        for (int k = 0; k < count; ++k) {
            const int j = lists.entry(i, k);
            const Vec4 other = places[j];
            visit(j, Pair(place - other.xyz), other.w);
        }
    }
};
static_assert(ends_without_padding<Neighbourhood>);

}  // namespace warpglass::fluid
